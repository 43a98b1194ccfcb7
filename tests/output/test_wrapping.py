import pytest

from spacy_anaphora.output.wrapping import find_wraps

# "~" is a line end that only wraps.
PROSE = "The ferry left the harbour at dawn and~turned north past the light, where~Ann saw it."


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r\r\n"])
@pytest.mark.parametrize(
    "marked",
    [
        f"CHAPTER I\nThe Ferry\n\n{PROSE}\n{PROSE}\n",
        f"{PROSE}\n\nIt carried all that the island needs:\n- tea\n- coal",
        f"{PROSE} It was a quarter past six.\n    The next came at noon, and was~empty.",
        "The ferry leaves the harbour wall at dawn,\nAnd turns to north before the mist is gone.",
        "the ferry left the harbour at dawn today.\nit turned north past the light.",
        "tea\ncoal\nflour",
        "",
    ],
)
def test_only_wraps_are_found(marked, line_end):
    text = marked.replace("~", "\n").replace("\n", line_end)
    for start, end in reversed(find_wraps(text)):
        text = f"{text[:start]}~{text[end:]}"
    assert text == marked.replace("\n", line_end)
