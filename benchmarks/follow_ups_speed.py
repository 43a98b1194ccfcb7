"""How long a question takes after eight long turns, and what keeping no state costs.

python benchmarks/follow_ups_speed.py [--weights WEIGHTS]
"""

import argparse
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from time import perf_counter

import spacy

from spacy_anaphora import Conversation, resolve_follow_up
from spacy_anaphora.training.follow_ups.chats import read_written

CHATS = Path(__file__).parents[1] / "assets" / "follow-ups" / "passages.txt"
QUESTION = "What are its main drawbacks?"


def milliseconds(call: Callable[[], object]) -> float:
    start = perf_counter()
    call()
    return 1000 * (perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", default="default")
    args = parser.parse_args()
    nlp = spacy.blank("en")
    nlp.add_pipe("split_antecedent", config={"weights": args.weights})
    chats, times, words = read_written(CHATS), [], []
    answers = [" ".join(exchange.answer for exchange in chat) for chat in chats]
    # By the number of earlier exchanges: without state, and all their text as one Doc.
    stateless: dict[int, list[tuple[float, float]]] = {1: [], 4: [], 8: []}
    for i, exchanges in enumerate(chats[:11]):
        chat = Conversation(nlp)
        for j, exchange in enumerate(islice(cycle(exchanges), 8)):
            chat.add("user", exchange.question)
            answer = " ".join(answers[i + 2 * j : i + 2 * j + 2])
            words.append(len(answer.split()))
            chat.add("assistant", answer)
        times.append(milliseconds(partial(chat.add, "user", QUESTION)))
        for count, pairs in stateless.items():
            messages = [*chat.history[: 2 * count], chat.history[-1]]
            text = "\n\n".join(message["content"] for message in messages)
            calls = partial(resolve_follow_up, nlp, messages), partial(nlp, text)
            pairs.append((milliseconds(calls[0]), milliseconds(calls[1])))
    print(f"Answers have {median(words):.0f} words. Each time is a median.")
    print(f"Conversation, after 8 exchanges: {median(times):.0f} ms")
    for count, pairs in stateless.items():
        own, plain = map(median, zip(*pairs, strict=True))
        print(f"resolve_follow_up, after {count}: {own:.0f} ms; the text as a Doc: {plain:.0f} ms")


if __name__ == "__main__":
    main()
