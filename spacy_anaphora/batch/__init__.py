"""Users' files through a pipeline and out again: the workings of `spacy-anaphora resolve`.

Nothing here is public. Reading imports no spaCy, so a mistake in the input is reported at once.
"""
