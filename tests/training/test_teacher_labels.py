from pathlib import Path

import torch

from spacy_anaphora import doc_from_turns
from spacy_anaphora.text.reading import read
from spacy_anaphora.training.teaching.labels import label
from spacy_anaphora.training.teaching.recipe import Recipe


def test_a_teachers_labels_obey_who_speaks(make_toy):
    nlp = make_toy()
    turns = [("Ann", "I left."), ("Tom", "I left."), ("Ann", "I left.")]
    reading, network = read(doc_from_turns(nlp, turns)), nlp.get_pipe("split_antecedent").network
    # The toy may refuse no candidate.
    network.calibration.candidate_threshold, network.calibration.no_mention_bias = 0.0, -100.0
    teaching = Recipe(Path(__file__).parents[2] / "configs/recipes/toy.cfg").teaching
    with torch.no_grad():
        (gold,) = label(network, [reading], [network.encoder(reading.text)], False, teaching)
    places = [i for i, word in enumerate(reading.text.words) if word == "I"]
    ann, tom, ann_again = (gold.mentions[i, i + 1].entity for i in places)
    assert ann == ann_again != tom
