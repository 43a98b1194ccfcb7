"""Which groups the pipes wrote, in a form that outlives `Doc.from_docs` and `Doc.from_json`.

Both drop `SpanGroup.attrs`, and with them scores, members and stamps, so predictions would pass
for the user's input. `from_docs` also merges clusters that have one number. Spans' labels survive.
"""

from spacy.tokens import Doc, Span

from .migration import orphaned_without_receipt
from .stamps import (
    Writer,
    cluster_keys,
    is_given,
    producer_of,
    result_keys,
)

RECEIPT = "anaphora_receipt"
# Labels beside the groups' own keys. Predicted clusters have the numbers after the given ones.
_CLUSTERS_AFTER = "clusters_after_"
_GIVEN_CLUSTERS = "given_clusters"


def write_receipt(doc: Doc, tokens: str = "") -> None:
    clusters = cluster_keys(doc)
    given = [number for number, key in clusters.items() if is_given(doc, key)]
    fixed = set(result_keys(doc)).difference(clusters.values())
    labels = sorted(key for key in fixed if not is_given(doc, key))
    labels += [f"{_CLUSTERS_AFTER}{max(given, default=0)}"] * (len(given) < len(clusters))
    labels += [_GIVEN_CLUSTERS] * bool(given)
    Writer(doc, RECEIPT, tokens=tokens).write(
        RECEIPT, [Span(doc, 0, 1, label) for label in labels if len(doc)]
    )


def orphaned_keys(doc: Doc) -> list[str]:
    """The keys of the predictions that have lost their `attrs`."""
    if RECEIPT not in doc.spans:
        return orphaned_without_receipt(doc)
    receipt = doc.spans[RECEIPT]
    if producer_of(receipt):
        return []
    labels, clusters = {span.label_ for span in receipt}, cluster_keys(doc)
    if clusters and _GIVEN_CLUSTERS in labels and len({span.start for span in receipt}) > 1:
        raise ValueError(
            "Doc.from_docs has merged the given clusters that had one number in different Docs. "
            'Keep the Docs apart, or join them with exclude=["spans"] and set the groups again.'
        )
    for label in [label for label in labels if label.startswith(_CLUSTERS_AFTER)]:
        last_given = int(label.removeprefix(_CLUSTERS_AFTER))
        labels.update(key for number, key in clusters.items() if number > last_given)
    return [key for key in result_keys(doc) if key in labels and not producer_of(doc.spans[key])]
