"""Turning a user's file into text."""

from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from resay.core.errors import FileError


def read_text(path: str | PathLike[str], *, max_bytes: int | None = None) -> str:
    """The whole file, without a byte-order mark and with its line ends as they are."""
    try:
        if max_bytes is not None and Path(path).stat().st_size > max_bytes:
            raise FileError(f"{path} is larger than {max_bytes:,} bytes; split it")
        data = Path(path).read_bytes()
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}; check the path") from None
    encodings = ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(data, cp_isolation=encodings, threshold=1.0).best()
    if match is None or "\0" in str(match):
        raise FileError(f"{path} is not text; save it as UTF-8")
    return str(match).removeprefix("\ufeff")
