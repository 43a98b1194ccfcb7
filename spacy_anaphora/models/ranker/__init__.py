"""The cluster ranker."""
