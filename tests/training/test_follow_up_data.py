"""The data and the measure of follow-up questions."""

import json

from spacy_anaphora.training.data.fetch import _follow_ups
from spacy_anaphora.training.follow_ups.chats import cases_of, read_written
from spacy_anaphora.training.follow_ups.scoring import score
from spacy_anaphora.training.follow_ups.sources import read_data


def test_only_terms_from_earlier_turns_are_scored(tmp_path):
    path = tmp_path / "chats.txt"
    lines = ["What is red tin?", "> A metal.", "> Soft.", "Is {it|pure red tin} rare?", "Thanks."]
    path.write_text("\n".join(lines))
    (chat,) = read_written(path)
    assert chat[0].answer == "A metal.\nSoft."
    scores = score(list(cases_of([chat])), ["Is the new soft metal tin rare?", "Thanks."])
    assert scores == {"f1": 40.0, "precision": 33.3, "recall": 50.0, "left_alone": 100.0}


def test_fewer_long_chats_still_give_all_their_questions(tmp_path):
    chats = (f"What is tin{n}?\n> A metal.\nIs {{it|tin{n}}} soft?" for n in range(4))
    (tmp_path / "chats.txt").write_text("\n\n".join(chats))
    (tmp_path / "calibration.txt").write_text("What is tar?\nIs {it|tar} hot?")
    for name in ("canard-dev", "cast-2019-first-15", "cast-2020", "cast-2022"):
        (tmp_path / f"{name}.json").write_text("[]")
    train, dev = read_data(tmp_path, tmp_path, every=2)
    assert [rewrite for _, rewrite in train["written"]] == ["Is tin0 soft?", "Is tin2 soft?"]
    assert len(train["unanswered"]) == 4
    assert [rewrite for _, rewrite in dev["written"]] == ["Is tar hot?"]


def test_fetching_joins_the_first_topics_of_2019_with_their_rewrites():
    topics = [{"number": n, "turn": [{"number": 1}]} for n in range(20)]
    table = "".join(f"{n}_1\tQuestion {n}? \r\n" for n in range(20))

    class Repository:
        def read(self, paths):
            return {p: (table if ".tsv" in p else json.dumps(topics)).encode() for p in paths}

    found = json.loads(dict(_follow_ups(Repository(), {"paths": {}}))["cast-2019-first-15.json"])
    rewrites = [topic["turn"][0]["manual_rewritten_utterance"] for topic in found]
    assert rewrites == [f"Question {n}?" for n in range(15)]
