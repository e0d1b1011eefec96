"""The rewrites of data/labelled: written by `best` after its first stage, and model-labelled."""

from pathlib import Path
from typing import NamedTuple

LABELLED = Path(__file__).parents[1] / "data" / "labelled"


class Labelled(NamedTuple):
    source: str
    rewrite: str
    label: str
    """accepted, close, grammar, meaning or harmful"""
    blamed: list[str]
    """The rewrite's words at fault, or after a minus sign the source's words that were lost."""

    @property
    def is_sound(self) -> bool:
        return self.label in ("accepted", "close")


def read_labelled(split: str) -> list[Labelled]:
    lines = (LABELLED / f"{split}.tsv").read_text(encoding="utf-8").splitlines()[1:]
    rows = (line.split("\t") for line in lines)
    return [Labelled(*row[:3], row[3].split()) for row in rows]
