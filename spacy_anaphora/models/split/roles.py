"""What the words say of a group's members: who speaks, who hears, and how many there are."""

import torch
from torch import Tensor

from ..features import HEARER, PLURAL, SPEAKER_GROUP, MentionFacts

# The kinds of anaphor, of a candidate's part in its saying, and of the candidate's place.
WE, YOU, THEY, PHRASE = range(4)
NO_VOICE, BYSTANDER, SPEAKS, HEARS = range(4)
BEFORE, IN_TAG, AFTER = range(3)
FIRST_PLACE = 4 * 4
ROLES = FIRST_PLACE + 3 * 4


def roles(anaphor: MentionFacts, nearest: MentionFacts, entity: Tensor, voices: Tensor) -> Tensor:
    """[pairs, 2] values below `ROLES`. `voices` has each pair's speaker and hearer, or -1."""
    kind = torch.full_like(entity, PHRASE)
    for own, form in ((WE, SPEAKER_GROUP), (YOU, HEARER), (THEY, PLURAL)):
        kind.masked_fill_(anaphor.form == form, own)
    speaker, hearer = voices.unbind(1)
    part = (speaker >= 0) * torch.where(entity == speaker, SPEAKS, 1 + 2 * (entity == hearer))
    is_tag = (anaphor.quotation > 0) & (nearest.quotation == 0)
    place = (nearest.position > anaphor.position) * (AFTER - is_tag.long())
    return torch.stack([4 * part + kind, FIRST_PLACE + 4 * place + kind], 1)
