"""Users' files through a pipeline and out again: the workings of `spacy-anaphora resolve`.

Only `resolve_files` is public, from the top of the package. Reading imports no spaCy, so a mistake
in the input is reported at once.
"""
