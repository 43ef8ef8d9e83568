"""A lab's rating rounds: the codebook, who rates what, and the table of what they gave."""
