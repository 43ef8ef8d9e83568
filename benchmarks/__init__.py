"""Speed, coverage and soak measurements. docs/speed.md and docs/methods.md hold the figures."""
