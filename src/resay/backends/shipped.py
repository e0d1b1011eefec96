"""The adapters that travel in the package."""

from os import PathLike
from pathlib import Path

MODELS = ("best", "fast")
DEFAULT_MODEL = "best"


def shipped_folder(name: str | PathLike[str]) -> Path | None:
    """The folder of a shipped model. A path, such as ./best, is never one."""
    return Path(__file__).parents[1] / "adapters" / name if name in MODELS else None
