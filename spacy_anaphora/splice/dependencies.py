"""Penn-like trees from a spaCy dependency parse, for a corpus that has no trees."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ..records import Document
from ..text.english import word_set
from .penn import unescape
from .trees import NOUN_TAGS, PUNCTUATION_TAGS, Node, Tree

_UNIVERSAL_RELATIONS = word_set("obj obl cop nmod:poss")
_ARGUMENTS = word_set("nsubj nsubjpass dobj pobj attr appos npadvmod expl poss")
_PREMODIFIERS = word_set("compound nmod nummod amod quantmod")
_AUXILIARIES = word_set("aux auxpass")
_FUNCTION_WORDS = _AUXILIARIES | word_set("det predet punct cc preconj case mark neg")
_CONJUNCTION = word_set("cc conj")
_INSIDE_BASE_PHRASE = word_set("case nummod")
_WH_TAGS = word_set("WDT WP WRB")


class _Piece(NamedTuple):
    """The nodes over tokens `start` to `end` (exclusive), and how they attach."""

    start: int
    end: int
    relation: str
    nodes: list[Node]


def parse_documents(documents: Sequence[Document], parser: str) -> Iterator[list[Tree]]:
    """Parse the documents' own words, in their own sentences where they have any."""
    try:
        nlp = spacy.load(parser, exclude=["ner", "lemmatizer"])
    except OSError as error:
        raise ValueError(
            f"cannot load the spaCy pipeline {parser!r}; give a folder, or install one with "
            f"`python -m spacy download en_core_web_sm` ({error})"
        ) from error
    for document in documents:
        doc = nlp(_unparsed(document, nlp))
        if not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
            raise ValueError(f"the pipeline {parser!r} needs a tagger and a dependency parser")
        if any(token.dep_ in _UNIVERSAL_RELATIONS for token in doc):
            raise ValueError(
                f"the pipeline {parser!r} gives Universal Dependencies; use one with the "
                "relations of spaCy's English pipelines, such as en_core_web_sm"
            )
        yield [sentence_tree(sentence) for sentence in doc.sents]


def sentence_tree(sentence: Span) -> Tree:
    """Each token heads a phrase over the dependents that adjoin it, from the bottom up."""
    inside = range(sentence.start, sentence.end)
    order = [token for token in sentence if token.head == token or token.head.i not in inside]
    roots = len(order)
    for token in order:
        order += [child for child in token.children if child.i in inside]
    pieces: dict[int, list[_Piece]] = {token.i: [] for token in sentence}
    top: list[_Piece] = []
    for rank, token in reversed(list(enumerate(order))):
        left = _adjoining(pieces[token.i], token.i, leftward=True)
        right = _adjoining(pieces[token.i], token.i + 1, leftward=False)
        start, end = left[0].start if left else token.i, right[-1].end if right else token.i + 1
        # A dependent that a crossing arc cuts off waits for a higher head.
        apart = [piece for piece in pieces[token.i] if not start <= piece.start < end]
        piece = _Piece(start, end, token.dep_, _project(token, left, right))
        (top if rank < roots else pieces[token.head.i]).extend([piece, *apart])
    return Tree(_nodes(sorted(top, key=lambda piece: piece.start)))


def _unparsed(document: Document, nlp: Language) -> Doc:
    starts = {sentence.start for sentence in document.sentences}
    return Doc(
        nlp.vocab,
        words=[unescape(word.form) for word in document.words],
        spaces=[bool(word.space) for word in document.words],
        sent_starts=[index in starts for index in range(len(document.words))] if starts else None,
    )


def _adjoining(pieces: list[_Piece], edge: int, *, leftward: bool) -> list[_Piece]:
    by_edge = {piece.end if leftward else piece.start: piece for piece in pieces}
    found = []
    while piece := by_edge.get(edge):
        found.append(piece)
        edge = piece.start if leftward else piece.end
    return found[::-1] if leftward else found


def _nodes(pieces: Sequence[_Piece]) -> list[Node]:
    return [node for piece in pieces for node in piece.nodes]


def _project(token: Token, left: list[_Piece], right: list[_Piece]) -> list[Node]:
    leaf, tag = Node(token.tag_, word=token.text), token.tag_
    # Later conjuncts are sisters of the first, which is all that its own phrase covers.
    cut = next((n for n, piece in enumerate(right) if piece.relation in _CONJUNCTION), len(right))
    own, conjuncts = right[:cut], _nodes(right[cut:])
    if token.dep_ in _PREMODIFIERS or (token.dep_ == "conj" and token.head.dep_ in _PREMODIFIERS):
        nodes = [*_nodes(left), leaf, *_nodes(right)]
        if tag == "CD" and (left or right):
            return _phrase("QP", nodes)
        return _phrase("NML" if tag in NOUN_TAGS else "ADJP", nodes) if right else nodes
    if tag in ("PRP$", "WP$") or (not left and not right and token.dep_ in _FUNCTION_WORDS):
        return [*_nodes(left), leaf, *_nodes(right)]
    if tag.startswith(("VB", "MD")) and token.dep_ not in ("prep", "pobj", "dobj"):
        return _clause(token, leaf, left, _nodes(own), conjuncts)
    if _is_nominal(token):
        label, nodes = "NP", _noun_phrase(leaf, left, own)
    else:
        label = _label(token)
        nodes = _phrase(label, [*_nodes(left), leaf, *_nodes(own)])
    if conjuncts and token.dep_ != "conj":
        return _phrase(label, nodes + conjuncts)
    return nodes + conjuncts


def _is_nominal(token: Token) -> bool:
    # A conjunct such as the "some" of "all the men and some" is what the first conjunct is.
    while token.dep_ == "conj" and token.tag_ not in NOUN_TAGS and token.head != token:
        token = token.head
    return token.tag_ in NOUN_TAGS or token.tag_ in ("PRP", "CD") or token.dep_ in _ARGUMENTS


def _label(token: Token) -> str:
    if token.dep_ in ("prep", "agent") or token.tag_ in ("IN", "TO"):
        return "PP"
    labels = {"JJ": "ADJP", "RB": "ADVP", "RP": "PRT", "UH": "INTJ", "WR": "WHADVP"}
    return labels.get(token.tag_[:2], "NP" if token.tag_ in ("DT", "WP", "WDT") else "X")


def _phrase(label: str, nodes: list[Node]) -> list[Node]:
    """A phrase, with the punctuation at its edges left outside unless it closes a pair."""
    content = [n for n, node in enumerate(nodes) if node.label not in PUNCTUATION_TAGS]
    if not content:
        return nodes
    start, end = content[0], content[-1] + 1
    for opening, closing in (("-LRB-", "-RRB-"), ("``", "''")):
        inside = [node.label for node in nodes[start:end]]
        if inside.count(opening) > inside.count(closing):
            end += [node.label for node in nodes[end : end + 1]] == [closing]
        elif inside.count(opening) < inside.count(closing) and start:
            start -= nodes[start - 1].label == opening
    return [*nodes[:start], Node(label, nodes[start:end]), *nodes[end:]]


def _noun_phrase(leaf: Node, left: list[_Piece], right: list[_Piece]) -> list[Node]:
    """As in the treebank, what follows the noun is a sister of a smaller noun phrase."""
    cut = max((n for n, p in enumerate(right, 1) if p.relation in _INSIDE_BASE_PHRASE), default=0)
    label = "WHNP" if leaf.label in _WH_TAGS else "NP"
    base = _phrase(label, [*_nodes(left), leaf, *_nodes(right[:cut])])
    rest = _nodes(right[cut:])
    if all(node.label in PUNCTUATION_TAGS for node in rest):
        return base + rest
    return _phrase(label, base + rest)


def _clause(
    token: Token, leaf: Node, left: list[_Piece], right: list[Node], conjuncts: list[Node]
) -> list[Node]:
    predicate = _phrase("VP", [leaf, *right])
    # Each auxiliary after the subject heads a verb phrase of its own.
    while left and left[-1].relation in (*_AUXILIARIES, "neg", "advmod"):
        *left, last = left
        predicate = last.nodes + predicate
        if last.relation in _AUXILIARIES:
            predicate = _phrase("VP", predicate)
    before = _nodes(left)
    if not before and token.dep_ in ("conj", "acl"):
        return predicate + conjuncts
    if before and (left[0].relation == "mark" or before[0].label.startswith("WH")):
        return _phrase("SBAR", [before[0], *_phrase("S", before[1:] + predicate + conjuncts)])
    nodes = before + predicate + conjuncts
    if token.head == token:
        return [Node("S", nodes)]
    clause = _phrase("S", nodes)
    return _phrase("SBAR", clause) if token.dep_ in ("relcl", "ccomp") else clause
