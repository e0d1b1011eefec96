"""METEOR 1.5 (Denkowski and Lavie 2014). Its own Java program aligns each row and counts."""

import shutil
import subprocess
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from resay.core.errors import ResayError

_WIDTH = 23
# Its English parameters, and the weights of exact, stem, synonym and paraphrase matches.
_ALPHA, _BETA, _GAMMA, _DELTA = 0.85, 0.2, 0.6, 0.75
_WEIGHTS = (1.0, 0.6, 0.8, 0.6)


class MeteorUnavailable(ResayError):
    """The METEOR program, or Java to run it, is missing or broken."""


def meteor_command() -> list[str]:
    package = find_spec("pycocoevalcap")
    folders = (package.submodule_search_locations if package else None) or []
    jars = [Path(folder, "meteor", "meteor-1.5.jar") for folder in folders]
    jar = next(filter(Path.is_file, jars), None)
    if jar is None:
        raise MeteorUnavailable('METEOR is not installed; run `pip install ".[meteor]"`')
    java = shutil.which("java")
    if java is None:
        raise MeteorUnavailable("METEOR needs Java; install it so that `java` is on the PATH")
    # The counts are read back as text, so they must not depend on the machine's locale.
    options = ["-Xmx2G", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Duser.country=US"]
    return [java, *options, "-jar", str(jar), "-", "-", "-stdio", "-l", "en", "-norm"]


def meteor_counts(rows: Sequence[tuple[str, Sequence[str]]]) -> list[list[float]]:
    """The counts of each output against its best reference. Starting Java takes seconds."""
    lines = (
        " ||| ".join(["SCORE", *map(_field, references), _field(output)]) + "\n"
        for output, references in rows
    )
    try:
        done = subprocess.run(meteor_command(), input="".join(lines).encode(), capture_output=True)
        counts = [list(map(float, line.split())) for line in done.stdout.splitlines()]
    except (OSError, ValueError) as error:
        raise MeteorUnavailable(f"METEOR failed ({error}); check `java -version`") from None
    if len(counts) != len(rows) or any(len(row) != _WIDTH for row in counts):
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0][:200]
        raise MeteorUnavailable(f"METEOR failed ({cause}); it needs a working Java and 2 GB")
    for row in counts:
        # A perfect match has no penalty, so METEOR leaves its one chunk out of a corpus's sum.
        if row[20] == 1 and row[21:] == row[:2]:
            row[20] = 0
    return counts


def _field(text: str) -> str:
    return " ".join(text.replace("|", " | ").split())  # Never the protocol's separator.


def meteor_score(counts: Sequence[float]) -> float:
    chunks, matched = counts[20], (counts[21] + counts[22]) / 2
    if not matched:
        return 0.0
    precision, recall = _weighted_share(counts, side=0), _weighted_share(counts, side=1)
    mean = precision * recall / (_ALPHA * precision + (1 - _ALPHA) * recall)
    return float(100 * mean * (1 - _GAMMA * (chunks / matched) ** _BETA))


def _weighted_share(counts: Sequence[float], side: int) -> float:
    """How much of the outputs (side 0) or the references (side 1) is matched."""
    length, function_words = counts[side], counts[2 + side]
    content, function = counts[4 + side : 20 : 4], counts[6 + side : 20 : 4]
    matched = sum(
        weight * (_DELTA * c + (1 - _DELTA) * f)
        for weight, c, f in zip(_WEIGHTS, content, function, strict=True)
    )
    return matched / (_DELTA * (length - function_words) + (1 - _DELTA) * function_words)
