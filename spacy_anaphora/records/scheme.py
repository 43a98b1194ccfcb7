"""What a partly annotated corpus marks, so that training learns nothing from its silence."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Scheme:
    """How a document's labels relate to the bundled models' conventions. The default agrees."""

    # False where a mention is only sure to hold the right head word.
    boundaries: bool = True
    # False where a marked entity may have further mentions that are not marked.
    whole_chains: bool = True
    # False where a marked entity may be a group without being marked as one.
    groups: bool = True
