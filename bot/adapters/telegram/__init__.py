"""Telegram: updates in by polling or webhook, replies out through the Bot API."""
