"""CoNLL-U with CorefUD's `Entity` and `SplitAnte` in the MISC column."""
