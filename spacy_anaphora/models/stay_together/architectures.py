"""The registered architectures of the paper's system. docs/stay-together.md has their settings."""

from spacy import registry
from thinc.api import Model

from ..encoder_layers import encoder_model
from ..thinc_models import head_model
from .encoder import BiLSTMEncoder
from .options import PrunerOptions, RankerOptions, SplitOptions, require
from .pruner import RatioPruner
from .ranker import IncrementalRanker
from .split import BinarySplitScorer


@registry.architectures("spacy_anaphora.BiLSTMEncoder.v1")
def build_encoder(
    name: str,
    layers: int,
    window: int,
    context: int,
    static_vectors: str | None,
    character_size: int,
    filter_widths: list[int],
    filters: int,
    embedding_dropout: float,
    lstm_layers: int,
    lstm_size: int,
    lstm_dropout: float,
    lexical_size: int | None = None,
) -> Model:
    require(min(filter_widths, default=0) > 0, "filter_widths", filter_widths, "widths above 0")
    lexical_size = lexical_size or 0
    require(lexical_size >= 0, "lexical_size", lexical_size, "0 or more")
    rates = {"embedding_dropout": embedding_dropout, "lstm_dropout": lstm_dropout}
    for key, rate in rates.items():
        require(0 <= rate < 1, key, rate, "at least 0 and below 1")
    sizes = _sizes(
        layers=layers,
        window=window,
        character_size=character_size,
        filters=filters,
        lstm_layers=lstm_layers,
        lstm_size=lstm_size,
    )
    others = {"context": context, "static_vectors": static_vectors, "filter_widths": filter_widths}
    return encoder_model(BiLSTMEncoder, **sizes, **rates, **others, lexical_size=lexical_size)


@registry.architectures("spacy_anaphora.RatioPruner.v1")
def build_pruner(
    encoder: Model,
    hidden: int,
    layers: int,
    feature_size: int,
    max_width: int,
    ratio: float,
    mention_loss: float,
) -> Model:
    sizes = _sizes(hidden=hidden, layers=layers, feature_size=feature_size, max_width=max_width)
    options = PrunerOptions(ratio, mention_loss)
    return head_model(encoder, RatioPruner, **sizes, options=options)


@registry.architectures("spacy_anaphora.IncrementalRanker.v1")
def build_ranker(
    encoder: Model,
    hidden: int,
    layers: int,
    feature_size: int,
    max_clusters: int,
    prefilter_threshold: float,
    history: bool,
    oracle_clusters: bool,
    gold_mentions: bool,
) -> Model:
    sizes = _sizes(hidden=hidden, layers=layers, feature_size=feature_size)
    options = RankerOptions(
        max_clusters, prefilter_threshold, history, oracle_clusters, gold_mentions
    )
    return head_model(encoder, IncrementalRanker, **sizes, options=options)


@registry.architectures("spacy_anaphora.BinarySplitScorer.v1")
def build_split_scorer(
    encoder: Model,
    hidden: int,
    layers: int,
    feature_size: int,
    alpha: float,
    beta: float,
    extra_positives: bool,
    every_antecedent: bool,
    negative_share: float,
    gold_anaphors: bool,
    threshold: float,
    min_antecedents: int,
    max_antecedents: int,
    discourse_new: bool,
) -> Model:
    sizes = _sizes(hidden=hidden, layers=layers, feature_size=feature_size)
    options = SplitOptions(
        *(alpha, beta, extra_positives, every_antecedent, negative_share, gold_anaphors),
        *(threshold, min_antecedents, max_antecedents, discourse_new),
    )
    return head_model(encoder, BinarySplitScorer, **sizes, options=options)


def _sizes(**sizes: int) -> dict[str, int]:
    for name, size in sizes.items():
        require(size > 0, name, size, "1 or more")
    return sizes
