"""The name and the role in each mention: by the name head, by `doc.ents`, or else by rule."""

from collections.abc import Sequence
from functools import cached_property

from spacy.tokens import Doc, Span

from ..text import english
from ..text.coordination import conjuncts, ends_by_start
from ..text.grammar.naming import Described, describe, wordings_by_rule
from ..text.grammar.prose import Prose
from ..text.names import Wording, name_from
from ..text.words import Bounds, text_order
from .results import stored_wordings
from .stamps import MENTIONS, NAMES, cluster_keys

# The labels of spaCy's models for what is no name.
_AMOUNTS = english.word_set("CARDINAL DATE MONEY ORDINAL PERCENT QUANTITY TIME")
_MOST_LOWER_CASE_WORDS = 3
_READ_ANNOTATION: list[int | str] = ["TAG", "POS", "DEP", "HEAD", "SENT_START"]


class Wordings:
    """Of one Doc. What the name head has stored needs no second reading of the text."""

    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        self.stored = stored_wordings(doc.spans[NAMES]) if NAMES in doc.spans else {}
        self._prose: Prose | None = None
        self._tags = 0

    @property
    def prose(self) -> Prose:
        return self._prose or self.current_prose(keep=True)

    def current_prose(self, *, keep: bool) -> Prose:
        """With the Doc's present tags and sentences. Unless it is kept, it takes no room later."""
        tags = hash(self._doc.to_array(_READ_ANNOTATION).tobytes())
        if self._prose and tags == self._tags:
            return self._prose
        prose = Prose(self._doc)
        if keep:
            self._prose, self._tags = prose, tags
        return prose

    def of(self, mentions: Sequence[Span]) -> list[Wording | None]:
        """For an entity's mentions. A pronoun has none."""
        found = [self.stored.get((span.start, span.end)) for span in mentions]
        unread = [i for i, own in enumerate(found) if own is None and not _is_pronoun(mentions[i])]
        # The head has learnt from text with capitals, and takes "john smith" for no name.
        if not any(own and own.name for own in found) and any(map(_is_he_or_she, mentions)):
            unread += [i for i, own in enumerate(found) if own and _may_lack_capitals(mentions[i])]
        if unread:
            by_rule = self._by_rule(mentions)
            for i in unread:
                found[i] = by_rule.get(i)
        if self._ents:
            found = [own and self._by_ents(s, own) for s, own in zip(mentions, found, strict=True)]
        return found

    def may_have_name(self, mentions: Sequence[Span]) -> bool:
        """A quick test, which most entities fail. Several mentions can make a name of an office."""
        if len(mentions) > 1 or self._ents:
            return True
        stored = self.stored.get((mentions[0].start, mentions[0].end))
        return bool(stored.name) if stored else _may_show_a_name(mentions[0])

    def words_of(self, mentions: Sequence[Span]) -> dict[int, Bounds]:
        """By the index of each mention that has any."""
        read = self.prose.reading.bounds
        return {i: bounds for i, span in enumerate(mentions) if (bounds := read(span))}

    def description(self, mentions: Sequence[Span], without: set[int]) -> Described:
        """Of an entity that has no name, from its mentions but for some."""
        return describe(self.prose, self.words_of(mentions), without)

    def _by_rule(self, mentions: Sequence[Span]) -> dict[int, Wording]:
        worded, words = self.words_of(mentions), self.prose.reading.text.words
        return {
            i: Wording("", "", True)
            if "and" in own.name.split() and conjuncts(words, worded[i], self._ends)
            else own
            for i, own in wordings_by_rule(self.prose, worded).items()
        }

    @cached_property
    def _spans(self) -> dict[Bounds, Span]:
        keys = [
            key for key in (MENTIONS, *cluster_keys(self._doc).values()) if key in self._doc.spans
        ]
        return {(span.start, span.end): span for key in keys for span in self._doc.spans[key]}

    @cached_property
    def _ends(self) -> dict[int, list[int]]:
        worded = self.words_of(list(self._spans.values()))
        return ends_by_start(sorted(worded.values(), key=text_order))

    @cached_property
    def _ents(self) -> dict[int, Span]:
        """By their first tokens."""
        return {ent.start: ent for ent in self._doc.ents if ent.label_ not in _AMOUNTS}

    def _by_ents(self, mention: Span, found: Wording) -> Wording:
        """The one that is the whole mention, or else that overlaps its name and is no other's."""
        whole = _trimmed(mention)
        for ent in filter(None, map(self._ents.get, range(mention.start, mention.end))):
            own = _trimmed(ent)
            is_whole = (own.start, own.end) == (whole.start, whole.end)
            is_its_name = not set(name_from(own.text)).isdisjoint(name_from(found.name)[-1:])
            is_nested = (ent.start, ent.end) in self._spans
            bounds = own.end <= mention.end and self.prose.reading.bounds(own)
            if bounds and (is_whole or (is_its_name and not is_nested)):
                name = self.prose.reading.spelling(bounds)
                # What the user's name leaves out of ours is a role, or a title that it needs.
                before = found.name.removesuffix(name) if found.name.endswith(name) else ""
                role = f"{found.role} {before}".strip() if found.role not in name or before else ""
                return Wording.of(name, role, is_plural=found.is_plural)
        return found


def wordings_of(doc: Doc) -> Wordings:
    """Read once for all of a Doc's entities. `doc.spans` dies with the Doc, and stores no more."""
    if "_anaphora_wordings" not in vars(doc.spans):
        vars(doc.spans)["_anaphora_wordings"] = Wordings(doc)
    wordings: Wordings = vars(doc.spans)["_anaphora_wordings"]
    return wordings


def forget_wordings(doc: Doc) -> None:
    vars(doc.spans).pop("_anaphora_wordings", None)


def pronoun_in(mention: Span) -> str:
    """Its subject form, if the mention is a personal pronoun."""
    word = mention[0].text if len(mention) == 1 else ""
    return "" if word in ("US", "IT") else english.FAMILY_OF.get(english.fold(word), "")


def _is_pronoun(mention: Span) -> bool:
    return len(mention) == 1 and english.is_pro_form(mention[0].text)


def _is_he_or_she(mention: Span) -> bool:
    return pronoun_in(mention) in ("he", "she")


def _may_show_a_name(mention: Span) -> bool:
    """A capital that is not just a determiner's, or "he" for a name without one."""
    if _is_pronoun(mention):
        return _is_he_or_she(mention)
    first, _, rest = mention.text.partition(" ")
    words = rest if first.lower() in english.DETERMINERS and rest else f"{first} {rest}"
    return words != words.lower()


def _may_lack_capitals(mention: Span) -> bool:
    is_bare = (
        len(mention) <= _MOST_LOWER_CASE_WORDS and mention[0].lower_ not in english.DETERMINERS
    )
    return is_bare and mention.text.islower()


def _trimmed(span: Span) -> Span:
    """Without "the" and "'s"."""
    start = len(span) > 1 and span[0].lower_ == "the"
    is_owner = len(span) > start + 1 and english.fold(span[-1].text) in english.POSSESSIVE_MARKS
    return span[start : len(span) - is_owner]
