"""A Doc of a whole text, whose pipes read only some stretches of it."""

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..text.markup import Stretch
from ..text.markup.doc import _GAP_TOKEN, _prose_tokens, _with_gaps
from ..text.surface import MARKUP
from ..tokenizing import make_doc


def doc_from_stretches(nlp: Language, text: str, stretches: list[Stretch]) -> Doc:
    """All but the `stretches` of `text` is markup, as in `doc_from_markup`."""
    prose = "".join(stretch.before + stretch.text for stretch in stretches)
    words: list[str] = []
    spaces: list[bool] = []
    marked: list[tuple[int, int, str, str]] = []
    for part in _with_gaps(_prose_tokens(make_doc(nlp, prose), stretches), len(text), len(prose)):
        written, read = text[part.start : part.end], prose[part.left : part.right]
        first, is_gap = len(words), not read.strip()
        if is_gap and written[:1] == " " == read[:1] and words and not spaces[-1]:
            spaces[-1], written, read = True, written[1:], read[1:]
        for token in _GAP_TOKEN.finditer(written):
            words.append(token[1] or token[0])
            spaces.append(bool(token[2]))
        if len(words) > first and written != read:
            marked.append((first, len(words), part.label, read))
    doc = Doc(nlp.vocab, words=words, spaces=spaces)
    doc.spans[MARKUP] = [Span(doc, a, b, label=label, kb_id=read) for a, b, label, read in marked]
    return doc
