import json
from itertools import product

import pytest
import spacy
import torch
from markup import parse
from spacy.tokens import Doc, DocBin

from spacy_anaphora.corpus import write_corpus
from spacy_anaphora.formats import jsonl
from spacy_anaphora.models.decisions import Decision
from spacy_anaphora.models.heads import Mentions
from spacy_anaphora.models.identity.bridges import cut_bridges
from spacy_anaphora.models.speakers import chain
from spacy_anaphora.models.storage import save_network
from spacy_anaphora.text.reading import read
from spacy_anaphora.training.calibration import speakers
from spacy_anaphora.training.data.litbank import read_quotations
from spacy_anaphora.training.train import shared_network, train
from spacy_anaphora.training.trial import Resolver

# The key leaves "I" and "you" unlinked, so only the speaker head can link them.
SCENES = [
    '[a Ann] met [b Tom] . " [x I] won , " said [b Tom] . " [y I] lost , " said [a Ann] .',
    '[a Bo] met [b Liz] . " [x I] sang , " said [a Bo] . " [y I] slept , " said [b Liz] .',
]
SPEAKERS = ["ba", "ab"]


def said(doc):
    return [(q.span.text, q.speaker and q.speaker.name) for q in doc._.quotations]


@pytest.fixture(scope="module")
def talking(project, toy_overrides, toy_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("speakers")
    documents = [parse(scene, str(number)) for number, scene in enumerate(SCENES)]
    write_corpus(documents, folder / "train.spacy")
    overrides = {"paths.train": str(folder / "train.spacy"), "training.max_steps": 60}
    train(project / "configs/toy.cfg", folder, toy_overrides | overrides)
    lines = []
    for document, names in zip(documents, SPEAKERS, strict=True):
        marks = [i for i, mark in enumerate(document.text) if mark == '"']
        spans = zip(marks[::2], marks[1::2], names, strict=True)
        quotations = [{"span": [start, end + 1], "speaker": name} for start, end, name in spans]
        lines.append(json.dumps({**jsonl.to_json(document), "quotations": quotations}) + "\n")
    (folder / "quotations.jsonl").write_text("".join(lines) * 3)
    resolver = Resolver(str(folder), toy_encoder)
    speakers.add_speaker_head(resolver, folder)
    save_network(resolver.network, folder)
    return Resolver(str(folder), toy_encoder).nlp


def test_the_head_learns_who_speaks_and_gives_them_their_i(talking):
    doc = talking(parse(SCENES[0]).text)
    assert said(doc) == [('" I won , "', "Tom"), ('" I lost , "', "Ann")]
    assert [token._.entity.name for token in doc if token.text == "I"] == ["Tom", "Ann"]
    assert all(0.5 < quotation.score <= 1 for quotation in doc._.quotations)
    assert "speakers" not in doc.spans


def test_quotations_survive_storage_and_a_second_run(talking, tmp_path):
    doc = talking(parse(SCENES[1]).text)
    expected = said(doc)
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(talking.vocab)
    talking.to_disk(tmp_path)
    joined = Doc.from_docs([doc])
    assert [name for _, name in expected] == ["Bo", "Liz"]
    for again in (stored, talking(doc), spacy.load(tmp_path)(doc.text), talking(joined)):
        assert said(again) == expected


@pytest.mark.parametrize(("left", "right", "dash"), ["“”—", ('"', '"', "--")])
def test_a_quotation_ends_at_its_marks_inside_a_token(talking, left, right, dash):
    quoted = f"{left}It was here{right}", f"{left}that he sat.{right}"
    doc = talking(f"{quoted[0]}{dash}Ann met Tom{dash}{quoted[1]} Bo sang.")
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(talking.vocab)
    spans = [quotation.span for quotation in stored._.quotations]
    assert tuple(span.text for span in spans) == quoted
    assert tuple(doc.text[span.start_char : span.end_char] for span in spans) == quoted
    assert [span.text_with_ws for span in spans] == [quoted[0], quoted[1] + " "]


def test_addressees_are_stored_and_docs_without_them_open(talking):
    doc = talking(parse(SCENES[0]).text)
    attrs = doc.spans["anaphora_quotations"].attrs
    attrs["addressees"] = attrs["speakers"][::-1]
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(talking.vocab)
    assert [quotation.addressee.name for quotation in stored._.quotations] == ["Ann", "Tom"]
    del attrs["addressees"], attrs["margins"]
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(talking.vocab)
    assert [(q.speaker.name, q.addressee) for q in stored._.quotations] == [
        ("Tom", None),
        ("Ann", None),
    ]


def test_given_clusters_are_kept(talking):
    doc = talking.make_doc(parse(SCENES[0]).text)
    first_i = next(token.i for token in doc if token.text == "I")
    doc.spans["coref_clusters_1"] = [doc[:1], doc[first_i : first_i + 1]]
    assert talking(doc)[first_i]._.entity.name == "Ann"


def test_weights_without_the_head_find_quotations_and_no_speakers(make_toy):
    nlp = make_toy()
    assert said(nlp('"Ann met Tom," said Bo.')) == [('"Ann met Tom,"', None)]
    assert nlp("Ann met Tom.")._.quotations == nlp("")._.quotations == []


def test_a_quoted_we_has_its_speaker_among_its_members(make_toy):
    nlp = make_toy()
    doc = nlp.make_doc("Ann met Tom and saw Bo. We left.")
    network, text = shared_network(nlp), read(doc).text
    spans = [(0, 1), (2, 3), (5, 6), (7, 8)]
    for speaker in range(3):
        with torch.no_grad():
            words = network.encoder(text)
            mentions = Mentions(
                text, words, spans, [0, 1, 2, 3], [1.0] * 4, [3], {3: (speaker, -1)}
            )
            ((group,),) = network.head("split_antecedent").predict(
                network.head("cluster_ranker"), [mentions], network.calibration, False
            )
        assert speaker in group.members


def test_the_chain_sums_over_every_path():
    torch.manual_seed(0)
    speaking, hearing = torch.randn(2, 3, 3, dtype=torch.double)
    moves = torch.randn(3, chain.MOVES, dtype=torch.double)
    carried = torch.tensor([[0, 1, 2], [0, 2, 1], [0, 0, 1]])
    kinds, allowed = (table.double() for table in chain._tables(3))
    fits = (speaking.softmax(1)[:, :, None] * hearing.softmax(1)[:, None]).flatten(1) * allowed
    expected = torch.zeros(3, 9, dtype=torch.double)
    for path in product(range(9), repeat=3):
        weight = fits[range(3), path].prod()
        for q in (1, 2):
            speaker, hearer = carried[q, list(divmod(path[q - 1], 3))]
            weight *= moves[q].softmax(0) @ kinds[:, path[q], 3 * speaker + hearer]
        expected[range(3), path] += weight
    found = chain.Chain(speaking, hearing, moves, carried).marginals()
    assert torch.allclose(found.flatten(1), expected / expected.sum(1, keepdim=True))


def test_a_litbank_speaker_is_matched_to_an_entity_whose_number_differs(tmp_path):
    words = [("“", ""), ("I", "(4)"), ("won", ""), ("”", ""), ("said", ""), ("Ann", "(4)")]
    words += [("to", ""), ("Tom", "(5)")]
    rows = ("\t".join(["a_brat", "0", str(i), w, *"_" * 8, m]) for i, (w, m) in enumerate(words))
    conll = "#begin document (a_brat); part 0\n" + "\n".join(rows) + "\n\n#end document\n"
    (tmp_path / "a_brat.conll").write_text(conll, encoding="utf-8")
    (tmp_path / "a_brat.ann").write_text("QUOTE\tQ1\t0\t0\t0\t3\tI won\nATTRIB\tQ1\tAnn-5\n")
    (passage,) = read_quotations(tmp_path, tmp_path)
    ((span, speaker),) = (own.values() for own in passage["quotations"])
    assert (passage["text"][slice(*span)], speaker) == ("“ I won ”", "4")


@pytest.mark.parametrize(("later", "clusters"), [("Tom", [0, 0, 2, 2]), ("Nora", [0] * 4)])
def test_a_quoted_you_joins_no_two_names(later, clusters):
    text = read(spacy.blank("en")(f'Nora sat. "Did you go?" asked {later}, and he sat.')).text
    places = [text.words.index(word) for word in ("Nora", "you", "asked", "he")]
    places[2] += 1
    decisions = [
        Decision((at, at + 1), at, i % 2 == 0, "person", 0, i - 1 if i else None)
        for i, at in enumerate(places)
    ]
    cut_bridges(text, decisions)
    assert [decision.cluster for decision in decisions] == clusters
