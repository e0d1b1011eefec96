"""The tagged pairs that the shipped adapters learn from."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from labelled_rewrites import read_labelled, read_revised

from resay.text.detokenize import detokenize
from resay.text.words import change, is_subsequence, stems

Pair = tuple[str, str, str]
"""Source, target and tag."""

WRITTEN = Path(__file__).parents[1] / "data" / "pairs"
REPLAY = {"low": 0.08, "medium": 0.03, "high": 0.15, "polite": 0.35}
"""The share of a tag's pairs that the second stage sees again. The other styles have new ones."""


def rows(file: Path) -> list[list[str]]:
    return [line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()]


def written_pairs(folder: Path, name: str = "*") -> Iterator[Pair]:
    """Each column after the source is a style, or a plain rewrite that is tagged by its change."""
    for file in sorted(folder.glob(f"{name}.tsv")):
        header, *body = rows(file)
        for source, *targets in body:
            for column, target in zip(header[1:], targets, strict=True):
                amount = change(source, target)
                if column == "reworded":
                    yield source, target, "low" if amount < 0.28 else "medium"
                elif column == "restructured":
                    yield source, target, "medium" if amount < 0.6 else "high"
                else:
                    yield source, target, column


def polite_pairs(data: Path, count: int) -> list[Pair]:
    """ParaDetox's pairs whose neutral side keeps most of the sentence and reads as one."""
    pairs = []
    for source, *targets in rows(data / "paradetox" / "train.tsv"):
        source = detokenize(source)
        tidy = [t for t in map(detokenize, targets) if re.fullmatch(r"[A-Z][^A-Z]*[.?!]", t)]
        fitting = [t for t in tidy if 0.1 < change(source, t) < 0.45]
        reworded = [t for t in fitting if not is_subsequence(stems(t), stems(source))]
        if fitting:
            pairs.append((source, (reworded or fitting)[0], "polite"))
    return random.Random(0).sample(pairs, count)


def tone_pairs(data: Path, count: int) -> Iterator[Pair]:
    for source, _, casual, professional in random.Random(0).sample(
        rows(data / "tone" / "train.tsv"), count
    ):
        for target, tag in ((casual, "casual"), (professional, "formal")):
            if len(target) < 1.4 * len(source):  # The longer ones add things.
                yield source, target, tag


def thin(pairs: Iterable[Pair], tag: str, share: float) -> list[Pair]:
    chance = random.Random(0)
    return [pair for pair in pairs if pair[2] != tag or chance.random() < share]


def write(file: Path, pairs: Iterable[Pair]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    lines = ["\t".join(row) + "\n" for row in [("source", "target", "tag"), *pairs]]
    file.write_text("".join(lines), encoding="utf-8")
    return file


def first_stage(data: Path) -> tuple[list[Pair], list[Pair]]:
    """Training and dev pairs, with no source on both sides."""
    written = [*thin(written_pairs(WRITTEN), "high", 0.5), *written_pairs(WRITTEN / "more")]
    pairs = [*written, *polite_pairs(data, 250), *tone_pairs(data, 80)]
    held_out = set(random.Random(0).sample(sorted({source for source, _, _ in pairs}), 30))
    return [p for p in pairs if p[0] not in held_out], [p for p in pairs if p[0] in held_out]


def plain_tag(source: str, target: str) -> str:
    return "medium" if change(source, target) < 0.55 else "high"


def second_stage(first: list[Pair]) -> list[Pair]:
    """`best`'s own rewrites, mended or accepted as they were, and enough of the rest to keep it."""
    accepted = {
        row.source: row.rewrite
        for row in reversed(read_labelled("train"))
        if row.label == "accepted" and change(row.source, row.rewrite) >= 0.25
    }
    own = [
        (source, target, plain_tag(source, target))
        for source, target in dict.fromkeys([*read_revised(), *accepted.items()])
    ]
    chance = random.Random(0)
    again = [pair for pair in first if chance.random() < REPLAY.get(pair[2], 0.0)]
    return [*own, *written_pairs(WRITTEN / "second"), *again]
