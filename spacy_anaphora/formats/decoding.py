"""Which encoding users' bytes are in: chardet's answer, where it is sure."""

import re

import chardet
from chardet import EncodingEra

_ERAS = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
# UTF-8 needs no guess, and the others outscore Windows-1252 on English with curly quotes.
_EXCLUDED = ("utf-8", "mac-latin2", "mac-iceland", "mac-turkish")
# Confidences that are no further apart are a tie.
_TIE = 0.01
# chardet scores only 16 KB, so it is spared the middle of each run of ASCII.
_PLAIN_RUN = re.compile(rb"(?<![\1-\x7f])([\1-\x7f]{40})[\1-\x7f]+([\1-\x7f]{40})")
# Windows-1252 that is valid UTF-8 by chance: an accented last letter, and the marks after it.
_BY_CHANCE = re.compile(
    rb"([A-Z]{2}[\xc6-\xcd\xd1-\xde]|[a-z][\xdf-\xe1\xe7-\xe9]|\xd7)"
    rb"[\x85\x91-\x97\x99\xa0\xae\xbb]+(?![\x80-\xbf])"
)
# A capital or a symbol inside a word, as other code pages look in Windows-1252.
_GARBLED = re.compile(r"(?<!\\)[a-z\d][À-ÖØ-ÞŠŒŽŸ¡‚‘“]|[A-Za-z][¡-¬®-³¶¸-¿†-›™”ŸÐ-Õ][a-zà-ÿ]")


def encoding_of(block: bytes, given: str | None) -> str | None:
    """A byte-order mark beats `given`. None if the bytes are ASCII, or leave it in doubt."""
    # UTF-16 and UTF-32 can be all ASCII too, but have null bytes.
    if block.isascii() and b"\0" not in block:
        return given
    # Markup stays whole, as it may declare its charset.
    sample = block if b"<" in block[:40] else _PLAIN_RUN.sub(rb"\1\2", block)
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=len(sample) + 1,
        encoding_era=_ERAS,
        exclude_encodings=_EXCLUDED,
        empty_input_encoding=None,
        compat_names=False,
    )
    best = guesses[0]["encoding"]
    if given and best not in ("utf-8-sig", "utf-16", "utf-32"):
        return given
    if best and best.startswith("utf"):
        return best
    # A stray byte in UTF-8 is an error in its line, and no reason to garble the other lines.
    if not _BY_CHANCE.sub(b"", block).decode(errors="ignore").isascii():
        return "utf-8"
    if not best or block.isascii():
        return None
    # Encodings that give one text are no rivals.
    texts: dict[str, float] = {}
    for guess in guesses:
        texts.setdefault(sample.decode(guess["encoding"] or best, "replace"), guess["confidence"])
    first, second, *_ = *texts.values(), -1.0
    western = sample.decode("cp1252", "replace")
    high = sample.translate(None, bytes(range(0x80)))
    is_clean = 10 * len(_GARBLED.findall(western)) < len(high)
    if is_clean and texts.get(western, 0.0) >= first - _TIE:
        return "cp1252"
    # One byte that reads well is no proof of another alphabet: "×" is also a Russian word.
    has_proof = not is_clean or len(set(high)) > 1 or len(texts) == 1
    return best if has_proof and second < 0.9 * first - _TIE else None
