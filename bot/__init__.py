"""Kappa Bot: a Telegram bot and a terminal chat over the `kappa` package."""
