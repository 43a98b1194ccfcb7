"""Word vectors that are computed once, for all the runs with one encoder."""

import hashlib
from collections.abc import Sequence

import safetensors.torch
from spacy.tokens import Doc
from torch import Tensor

from ...encoder.cache import FrozenCache, cache_folder
from ...models.modules import trained_tensors
from ...text.reading import read
from ..trial import Resolver

_CHUNK_DOCS = 64


class CachingResolver(Resolver):
    """It keeps the vectors in the `cache_folder`, if there is one, at half precision."""

    def encode(self, docs: Sequence[Doc], name: str) -> list[Tensor]:
        encoder = self.network.encoder
        if encoder is None or not cache_folder():
            return super().encode(docs, name)
        adapters = hashlib.sha256(safetensors.torch.save(trained_tensors(encoder))).hexdigest()
        setup = encoder.pretrained.checksum, adapters, self.precision
        cache, keys = FrozenCache(), [(*setup, read(doc).text) for doc in docs]
        kept = list(map(cache.get, keys))
        missing = [i for i, own in enumerate(kept) if own is None]
        for first in range(0, len(missing), _CHUNK_DOCS):
            chunk = missing[first : first + _CHUNK_DOCS]
            for i, words in zip(chunk, super().encode([docs[i] for i in chunk], name), strict=True):
                kept[i] = half = words.half().cpu()
                cache.put(keys[i], half)
        return [own.to(self.network.device).float() for own in kept if own is not None]
