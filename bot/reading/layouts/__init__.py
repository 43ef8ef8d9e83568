"""Small readers that each offer one way to read a grid, with a score for its evidence."""
