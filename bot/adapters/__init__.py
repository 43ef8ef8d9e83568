"""The front ends. They convert, escape and send; the conversation decides."""
