import json
import shutil
import subprocess
import sys

import pytest

from spacy_anaphora.cli import main
from spacy_anaphora.formats import detect_format


def test_convert_warns_once_and_imports_no_spacy(data, tmp_path):
    script = (
        "import sys; from spacy_anaphora.cli import main; status = main(sys.argv[1:]); "
        "print(status, sorted({'spacy', 'torch'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", script, "convert", data, tmp_path / "all.conll"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout == "0 []\n"
    (warning,) = result.stderr.splitlines()
    assert warning.startswith("warning: dropped what conll2012 cannot hold")
    assert detect_format(tmp_path / "all.conll") == "conll2012"


def test_convert_to_standard_output(data, capsys):
    assert main(["convert", str(data / "chat.jsonlines"), "-", "--format", "jsonl"]) == 0
    assert json.loads(capsys.readouterr().out)["entities"] == {"0": [[0, 7], [12, 14]]}


def test_convert_cannot_control_a_terminal(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": "a \x9b"}))
    assert main(["convert", str(tmp_path / "in.jsonl"), "-", "--format", "conllu"]) == 0
    assert "2\t\\x9b\t" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.conllu", "out.txt"], "give one of conllu, conllua"),
        (["in.conllu", "-"], "needs --format"),
        (["in.conllu", "."], "is a folder"),
        (["in.conllu", "in.conllu", "--format", "jsonlines"], "part of the input"),
        (["missing", "out.jsonl"], "no such file or folder"),
    ],
)
def test_convert_refuses(data, tmp_path, monkeypatch, capsys, arguments, message):
    shutil.copy(data / "ferry.conllu", tmp_path / "in.conllu")
    monkeypatch.chdir(tmp_path)
    assert main(["convert", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert [f.read_bytes() for f in tmp_path.iterdir()] == [(data / "ferry.conllu").read_bytes()]
