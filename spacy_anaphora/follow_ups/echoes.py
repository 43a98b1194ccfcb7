"""How the words around an offer's mentions echo the last turn, and how its terms recur."""

import numpy as np

from ..models.linear import times
from .context import Context
from .turns import Turn

# Words that start with so many letters in common count as one: "withdraw", "withdrawal".
_STEM = 5
_SURROUNDINGS, _FADING = 13, 0.6


def echo_rows(context: Context) -> np.ndarray:
    parts = _surroundings(context), _recurrence(context), _nesting(context)
    return np.hstack(parts, dtype=np.float32)


def _surroundings(context: Context) -> np.ndarray:
    """The most of each value in the asker's turns, in the last answer, and in older answers."""
    mentions = [(n, *own) for n, offer in enumerate(context.offers) for own in offer.mentions]
    tables = {}
    for i in {i for _, i, _ in mentions}:
        turn = context.turns[i]
        tables[i] = dict(zip(map(id, turn.candidates), _around(turn, context.last), strict=True))
    rows = np.zeros((len(context.offers), 3, _SURROUNDINGS))
    for n, i, candidate in mentions:
        row = rows[n, 0 if context.is_own[i] else 1 if i == context.answers[-1] else 2]
        np.maximum(row, tables[i][id(candidate)], out=row)
    return rows.reshape(len(rows), -1)


def _around(turn: Turn, last: Turn) -> np.ndarray:
    """A row for each of the turn's candidates."""
    stems = {term[:_STEM] for term in last.terms}
    hits = np.flatnonzero([term[:_STEM] in stems for term in turn.word_terms])
    _, firsts, sentences = np.unique(turn.text.reading.text.sentences, True, True)
    echoed = {(sentences[i], turn.word_terms[i][:_STEM]) for i in hits}
    counts = np.bincount(np.array([number for number, _ in echoed], int), minlength=len(firsts))
    content = last.directions[[bool(term) for term in last.word_terms]]
    nearest = np.maximum.reduceat(times(turn.directions, content.T), firsts)
    likeness = nearest.sum(axis=1) / (len(content) or 1)

    starts, ends = np.array([(own.start, own.end) for own in turn.candidates]).T
    homes = sentences[starts]
    is_beside = homes[:, None] == sentences[hits]
    before, after = starts[:, None] - hits, hits - ends[:, None] + 1
    inside = ((before <= 0) & (after <= 0)).sum(axis=1)
    outside = np.maximum(counts[homes] - inside, 0)
    opens = np.array([own.mention.start for own in turn.candidates]) == firsts[homes]
    columns = [
        np.log1p(outside),
        outside / (len(stems) or 1),
        *(
            2 / (1 + np.where(is_beside & (gaps > 0), gaps, np.inf).min(axis=1, initial=np.inf))
            for gaps in (after, before)
        ),
        inside > 0,
        2 * likeness[homes],
        1 + 3 * (likeness[homes] - likeness.max()),
        opens,
        opens & (homes == 0),
        homes == 0,
        homes == len(firsts) - 1,
        1 / (1 + np.unique(starts, return_inverse=True)[1]),
        [own.end == own.mention.end for own in turn.candidates],
    ]
    return np.stack(columns, axis=1)


def _recurrence(context: Context) -> np.ndarray:
    """The mean and the least of each value, over the terms that an offer would add."""
    vocabulary, own, answers = context.vocabulary, context.own, context.answers
    counts = np.zeros((len(context.turns), len(vocabulary)))
    opens = np.zeros_like(counts, bool)
    for i, turn in enumerate(context.turns):
        sentences = turn.text.reading.text.sentences
        for term, sentence in zip(turn.word_terms, sentences, strict=True):
            if term in vocabulary:
                counts[i, vocabulary[term]] += 1
                opens[i, vocabulary[term]] |= sentence == sentences[0]
    has, heard = counts > 0, counts[answers[-1:]].sum(axis=0)
    is_asked, is_just_asked, is_heard = has[own].any(axis=0), has[own[-1:]].any(axis=0), heard > 0
    # An answer that says what its question left out shows that the topic is still on.
    is_kept = is_heard & ~is_just_asked
    columns = [
        is_asked,
        has[own[:1]].any(axis=0),
        is_just_asked,
        is_heard,
        np.log1p(heard),
        heard / max(heard.max(), 1),
        *(times(_FADING ** np.arange(len(some))[::-1], has[some]) for some in (own, answers)),
        opens[answers[-1:]].any(axis=0),
        opens[answers].sum(axis=0) / (len(answers) or 1),
        is_kept & is_asked,
        is_heard & is_asked,
        is_kept & has[answers[-2:-1]].any(axis=0),
        is_heard & ~has[: max(answers, default=0)].any(axis=0),
    ]
    terms = np.stack(columns, axis=1).clip(max=3)
    offers, members = context.term_shares.nonzero()
    least = np.minimum.reduceat(terms[members], np.unique(offers, return_index=True)[1])
    return np.hstack([times(context.term_shares, terms), least])


def _nesting(context: Context) -> np.ndarray:
    """How often an offer is mentioned, beside those that hold it and those that it holds."""
    has_term = (context.term_shares > 0).astype(np.float32)
    is_in = times(context.term_shares, has_term.T) > 0.999
    counts = np.array([len(offer.mentions) for offer in context.offers])
    wider, narrower = ((own * counts).max(axis=1) for own in (is_in & ~is_in.T, is_in.T & ~is_in))
    logs = np.log1p([counts, wider, narrower, has_term.sum(axis=1)])
    return np.vstack([logs, counts / max(counts.max(), 1)]).T
