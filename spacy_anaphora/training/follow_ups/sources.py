"""Which conversations train the head, how much each counts, and which calibrate it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from ...follow_ups.messages import USER, Message
from .chats import Case, Chat, cases_of, read_canard, read_cast, read_written
from .scoring import added_terms

# CANARD's dialogues are quizzes on one article each, and all of them would swamp the rest.
QUIZZES, _QUIZ_STEP = "CANARD", 2
WEIGHTS = {QUIZZES: 0.3, "CAsT 2020": 1.5, "written": 1.0, "unanswered": 0.5, "new topic": 0.7}
_CALIBRATION = "calibration.txt"
_EARLY_MESSAGES, _ASIDES = 3, 2

Sources = dict[str, list[Case]]


def read_data(corpus: Path, written: Path, every: int = 1) -> tuple[Sources, Sources]:
    """The cases to train on and to calibrate on. Answers are read in one chat of `every`."""
    files = [read_written(p) for p in sorted(written.glob("*.txt")) if p.name != _CALIBRATION]
    kept = [
        chat
        for chats in files
        for i, chat in enumerate(chats)
        if i % every == 0 or not any(exchange.answer for exchange in chat)
    ]
    quizzes = read_canard(corpus / "canard-dev.json")[:: _QUIZ_STEP * every]
    train = {
        QUIZZES: list(cases_of(quizzes)),
        "CAsT 2020": list(cases_of(read_cast(corpus / "cast-2020.json"))),
        "written": list(cases_of(kept)),
        "unanswered": [case for chats in files for case in _without_answers(cases_of(chats))],
    }
    train["new topic"] = list(_with_new_topics(kept, train["written"]))
    dev = {
        "CAsT 2019": read_cast(corpus / "cast-2019-first-15.json"),
        "CAsT 2022": read_cast(corpus / "cast-2022.json"),
        "written": read_written(written / _CALIBRATION),
    }
    return train, {name: list(cases_of(chats)) for name, chats in dev.items()}


def _without_answers(cases: Iterable[Case]) -> Iterator[Case]:
    """Those that have answers and take nothing from them, as questions alone."""
    for messages, rewrite in cases:
        asked = tuple(own for own in messages if not own.is_answer)
        if asked != messages and added_terms(asked, rewrite) == added_terms(messages, rewrite):
            yield asked, rewrite


def _with_new_topics(chats: Sequence[Chat], cases: Sequence[Case]) -> Iterator[Case]:
    """A chat's first turn needs nothing, even when it is put in the middle of another chat."""
    chance = Random(0)
    early = [case for case in cases if len(case[0]) <= _EARLY_MESSAGES]
    for chat in chats:
        # Thanks and greetings are chats of one turn, and are common in the middle of real ones.
        count = _ASIDES if len(chat) == 1 else 1
        for messages, _ in chance.choices(cases, k=count) + chance.choices(early, k=count):
            if messages[0].text != (question := chat[0].question):
                yield (*messages[:-1], Message(USER, question)), question
