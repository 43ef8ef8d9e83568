"""Reports → cards, views, pictures and files, in the reader's language."""
