"""A Doc as the models and the rewriter both read it."""
