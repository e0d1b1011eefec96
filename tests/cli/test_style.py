from pathlib import Path

import pytest
from toy_training import train_toy, write_toy

from resay.cli.main import main
from resay.styles.style import load_style


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stiff, plain = "We commence the work today.", "We start the work today."
    Path("stiff.txt").write_text(f"{stiff}\n" * 30)
    Path("plain.txt").write_text(f"{plain} " * 30, encoding="utf-16")
    Path("pairs.tsv").write_text(f"{stiff}\t{plain}\n" * 30)


def style(command):
    return main(["style", *command.split()])


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        ("--pairs pairs.tsv", "commence"),
        ("--pairs pairs.tsv --reverse", "start"),
        ("--from stiff.txt --to plain.txt", "commence"),
    ],
)
def test_learn_then_show(capsys, flags, word):
    assert style(f"learn {flags} --tag simple -o s.toml") == 0
    assert style("show s.toml") == 0
    assert capsys.readouterr().out == f"{word}\t3.43\n"  # log(31 / 1)
    assert main(["style", "show", "s.toml", f"Do {word.upper()} now."]) == 0
    assert capsys.readouterr().out == f"{word.upper()}\t3.43\n"
    assert load_style("s.toml").tag == "simple"


def test_show_lists_the_top_words_with_credits(capsys):
    assert style("show simple --top 3") == 0
    out, err = capsys.readouterr()
    assert [line.split("\t")[0] for line in out.splitlines()] == [*load_style("simple").banned[:3]]
    assert "CC BY-SA" in err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "ACTION"),
        ("show pirate", "choose from simple"),
        ("learn --from stiff.txt -o s.toml", "both --from FILE and --to FILE"),
        ("learn --pairs pairs.tsv --to plain.txt -o s.toml", "give either"),
        ("learn --from stiff.txt --to stiff.txt -o s.toml", "identical"),
        ("learn --from stiff.txt --to lost.txt -o s.toml", "cannot read lost.txt"),
        ("learn --from stiff.txt --to plain.txt --reverse -o s.toml", "plain text"),
        ("learn --pairs pairs.tsv --dev pairs.tsv -o s.toml", "both --dev and --model"),
        ("learn --pairs pairs.tsv -o pairs.tsv", "exists"),
        ("learn --pairs pairs.tsv -o lost/s.toml", "no folder"),
    ],
)
def test_mistakes_get_one_line_and_write_nothing(capsys, command, message):
    before = {file: file.read_bytes() for file in Path().iterdir()}
    assert style(command) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_tuning_saves_the_best_threshold_and_its_curve(capsys):
    train_toy(Path("model"), architecture="seq2seq", steps=20)
    Path("train.tsv").write_text(Path(write_toy(Path("dev.tsv"))).read_text() * 2)
    assert style("learn --pairs train.tsv --dev dev.tsv --dev-pairs 4 --model model -o s.toml") == 0
    _, *curve = (line.split("\t") for line in capsys.readouterr().out.splitlines())
    assert float(curve[0][1]) == 0 < float(curve[-1][1])
    assert load_style("s.toml").threshold == float(max(curve, key=lambda row: float(row[2]))[0])
    assert Path("s.toml.png").read_bytes().startswith(b"\x89PNG")
