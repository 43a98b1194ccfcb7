"""A Doc as the models and the rewriter both read it.

This file, `english` and `words` import no spaCy, as the metrics use them.
"""
