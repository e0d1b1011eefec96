import subprocess
import sys

import pytest

from resay import InvalidRequest, Request, ResayError, ResayWarning
from resay.core.word_list import read_word_list


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "n is 0; give a whole number from 1 to 20"),
        ({"n": True}, "n is True"),
        ({"beam": 65}, "from 1 to 64"),
        ({"seed": -1}, "seed is -1"),
        ({"change": "lots"}, "choose from none, low, medium, high"),
        ({"check": "no"}, "check is 'no'"),
        ({"avoid": ["Cheap"], "keep": ["cheap"]}, "'cheap' is both kept and avoided"),
        ({"avoid": [" "]}, "holds no word"),
        ({"avoid": [3]}, "not text"),
        ({"keep": ["x" * 201]}, "the limit is 200"),
        ({"avoid": ["x"] * 100_001}, "the limit is 100,000"),
        ({"text": "x" * 100_001}, "the limit is 100,000"),
        ({"text": "a\udcff"}, "broken character"),
        ({"text": None}, "give a string"),
    ],
)
def test_a_wrong_value_is_refused_with_its_remedy(options, message):
    with pytest.raises(InvalidRequest, match=message):
        Request(**{"text": "Hello there.", **options})


def test_a_lone_string_is_one_phrase():
    assert Request("x", avoid="cheap", keep=["cheap flights"]).avoid == ("cheap",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_word_lists(tmp_path, encoding):
    file = tmp_path / "words.txt"
    lines = [
        "# house style",
        "café, naïve  # why",
        "",
        "in order to\tto, so",
        "\tC#",
        '"1,000 times"',
    ]
    file.write_bytes("\r\n".join(lines).encode(encoding))
    expected = {"café": "", "naïve": "", "in order to": "to, so", "C#": "", "1,000 times": ""}
    assert read_word_list(file) == expected
    assert Request("x", avoid=["a"], avoid_file=file).avoid == ("a", *expected)


def test_an_entry_that_cannot_match_gets_a_warning(tmp_path):
    file = tmp_path / "words.txt"
    file.write_text("fine\nut*ize\n")
    with pytest.warns(ResayWarning, match=r"words\.txt:2: 'ut\*ize'"):
        read_word_list(file)


def test_a_missing_list_is_named(tmp_path):
    with pytest.raises(ResayError, match=r"absent\.txt"):
        Request("x", keep_file=tmp_path / "absent.txt")


def test_importing_and_help_load_no_torch():
    code = """
import contextlib, sys
from resay.cli.main import COMMANDS, main
for command in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
