"""The numbers that are fitted on development data after training."""

from dataclasses import dataclass, field


@dataclass
class Calibration:
    """Each pair is the slope and the offset that correct a probability's log odds."""

    candidate_threshold: float = 0.15
    # Added to the ranker's scores for no mention, non-referring and a new group.
    no_mention_bias: float = 0.0
    non_referring_bias: float = 0.0
    group_bias: float = 0.0
    link: tuple[float, float] = (1.0, 0.0)
    # For the probability that a pronoun and the words put in its place are one entity.
    path: tuple[float, float] = (1.0, 0.0)
    path_threshold: float = 0.5
    # The weight of each piece of a replacement's evidence. Without them, its path alone counts.
    replacement: dict[str, float] = field(default_factory=dict)
    link_threshold: float = 0.4
    # The weight of each piece of a group's evidence, and an offset.
    plural: tuple[float, ...] = (0.5, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    plural_threshold: float = 0.5
    # For joining a later "they" to the group that has its members. 1 is never.
    rejoin_threshold: float = 1.0
    # For a "we" or "you" in labelled turns to be a group of particular people.
    party_threshold: float = 0.55
    member: tuple[float, float] = (1.0, 0.0)
    # The weight of each piece of evidence on whether two named entities are one, by its name.
    identity: dict[str, float] = field(default_factory=dict, repr=False)
