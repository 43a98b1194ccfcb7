"""The names that the reader and the writer share."""

VERSION = 1
GROUP_KINDS = ("split", "coordination", "unsure")
# Each is a list with one string a token, held in this attribute of a Word.
TAGS = {
    "lemmas": "lemma",
    "upos": "upos",
    "xpos": "xpos",
    "feats": "feats",
    "deprels": "deprel",
    "parse": "parse",
}
FIELDS = {
    *("version", "id", "text", "entities", "groups", "non_referring", "partial", "genre"),
    *("tokens", "sentences", "speakers", "details", "heads", *TAGS),
}
