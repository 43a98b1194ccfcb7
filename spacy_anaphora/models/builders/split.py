"""The registered architectures that find groups. Every spaCy pipeline imports this."""

from spacy import registry
from thinc.api import Model

from ...defaults import or_defaults


@registry.architectures("spacy_anaphora.SplitScorer.v1")
def build_split_scorer(
    encoder: Model,
    hidden: int | None = None,
    candidates: int | None = None,
    max_members: int | None = None,
) -> Model:
    """A setting that is None is that of the pipe's weights, or the default.

    encoder: One of this package's encoders, or any tok2vec model.
    hidden: The width of its hidden layers.
    candidates: How many entities each anaphor weighs.
    max_members: The most members in a group.
    """
    from ..split.module import SplitScorer
    from ..thinc_models import head_model

    settings = or_defaults(
        "split_antecedent", hidden=hidden, candidates=candidates, max_members=max_members
    )
    return head_model(encoder, SplitScorer, **settings)


@registry.architectures("spacy_anaphora.PartyScorer.v1")
def build_party_scorer(encoder: Model, hidden: int = 64, mention_width: int = 512) -> Model:
    """It has no pipe: `cluster_ranker` and `split_antecedent` run it, where their weights have one.

    encoder: One of this package's encoders, or any tok2vec model.
    hidden: The width of its hidden layers.
    mention_width: The ranker's `hidden`, as it reads the ranker's vectors.
    """
    from ..parties.module import PartyScorer
    from ..thinc_models import head_model

    return head_model(encoder, PartyScorer, hidden=hidden, mention_width=mention_width)
