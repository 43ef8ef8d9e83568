"""Each module here lists its coefficients in `ENTRIES`, as pairs of a key and an `Entry`."""
