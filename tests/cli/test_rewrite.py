import io
import json
import os
import subprocess
import sys

import pytest

from resay.cli import rewrite
from resay.cli.highlight import marked
from resay.cli.standard_input import line_batches

COMMAND = [sys.executable, "-m", "resay", "rewrite"]
GERMAN = "Das Haus ist sehr billig."


@pytest.fixture
def loaded(paraphraser, monkeypatch):
    monkeypatch.setattr(rewrite, "load_paraphraser", lambda _: paraphraser)


def test_one_text(run, loaded):
    ran = run("rewrite", "Our coffee is cheap and tasty.", "--avoid", "cheap", "--keep", "coffee")
    assert (ran.status, ran.err, ran.out.count("\n")) == (0, "", 1)
    assert "coffee" in ran.out and "cheap" not in ran.out.lower()


def test_no_rewrite_prints_only_the_reason(run, loaded):
    assert run("rewrite", "7") == (1, "", "resay: no rewrite: there are too few words to reword\n")


def test_lines_keep_their_places(run, loaded):
    ran = run("rewrite", stdin=f"We bought a large house.\n\n{GERMAN}\n")
    first, *rest = ran.out.splitlines()
    assert first != "We bought a large house." and rest == ["", GERMAN]
    assert ran.status == 0 and "2 passed through unchanged" in ran.err


def test_a_line_with_an_avoided_word_is_never_passed_through(run, loaded):
    ran = run("rewrite", "--avoid", "billig", stdin=f"{GERMAN}\nWe bought a large house.\n")
    assert ran.status == 1 and ran.out.splitlines()[0] == ""
    assert "line 1: could not remove 'billig'" in ran.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--avoid", "dog", "--keep", "Dog"], "both kept and avoided"),
        (["--avoid-file", "absent.txt"], "absent.txt"),
        (["--model", "./absent"], "no model folder"),
        (["--change", "lots"], "invalid choice"),
        (["-n", "500"], "from 1 to 20"),
        (["--style", "grand"], "simple, formal"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(run, arguments, message):
    ran = run("rewrite", "I fed the dog.", *arguments)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert message in ran.err


def test_no_network_on_first_use(tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    ran = subprocess.run([*COMMAND, "I fed the dog."], env=offline, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert "connect to the network" in ran.stderr


def test_a_program_gets_each_answer_before_it_sends_the_next_line():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, "--json", "--model", "fast"], **pipes) as process:
        for line in ("We bought a large café.", "7"):
            print(line, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["source"] == line
    assert process.returncode == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_standard_input_as_people_save_it(encoding, line_end):
    lines = ["It’s a café.", "", "x" * 70_000, "last"]
    stream = io.BytesIO(line_end.join(lines).encode(encoding))
    assert [line for batch in line_batches(stream) for line in batch] == lines


def test_new_words_are_marked_only_on_a_terminal(monkeypatch):
    pair = "It is cheap.", "It is low in price."
    assert marked(*pair) == pair[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert marked(*pair) == "It is \x1b[1;32mlow in price\x1b[0m."
