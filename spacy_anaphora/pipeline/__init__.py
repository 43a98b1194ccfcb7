"""The three pipes."""
