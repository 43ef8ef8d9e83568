"""What people write around and instead of their numbers. The words are in vocabulary.toml."""
