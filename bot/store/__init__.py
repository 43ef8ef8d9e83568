"""What the bot remembers, in SQLite or PostgreSQL. `records` needs no SQL library."""
