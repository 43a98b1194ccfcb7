"""The noun phrases of a text, as far as spelling and any tags show them."""
