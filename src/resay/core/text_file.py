"""Turning a user's file into text: UTF-8, UTF-16, UTF-32 or Windows-1252."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import BinaryIO, TextIO

from charset_normalizer import from_bytes

from resay.core.errors import FileError

LINE_CHARS = 1_000_000
_BLOCK = 1 << 16
_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_COMMON_UTF8 = re.compile(rb"\xe2\x80[\x80-\xbf]|\xc3[\xa0-\xbf]")  # Curly quotes, dashes, à to ÿ.


@dataclass(frozen=True)
class Encoding:
    """A file's bytes are `bom + text.encode(codec)`. The codec never adds a mark of its own."""

    codec: str = "utf-8"
    bom: bytes = b""


def detect_encoding(path: str | PathLike[str]) -> Encoding:
    """The file's encoding. All of it is checked, so that no long job dies at a late byte."""
    with _open(path) as file:
        if not file.seekable():
            raise FileError(f"{path} is a pipe, and it must be read twice; save it to a file")
        return _detect(file, path)


def open_text(path: str | PathLike[str], encoding: Encoding | None = None) -> TextIO:
    """A stream of the file's text, without a byte-order mark and with its line ends as they are."""
    encoding = encoding or detect_encoding(path)
    file = _open(path)
    file.seek(len(encoding.bom))
    return io.TextIOWrapper(file, encoding.codec, newline="")


def read_lines(path: str | PathLike[str], encoding: Encoding | None = None) -> Iterator[str]:
    """The file's lines with their ends, refusing any that is longer than `LINE_CHARS`."""
    with open_text(path, encoding) as file:
        for number, line in enumerate(iter(lambda: file.readline(LINE_CHARS + 1), ""), start=1):
            if len(line) > LINE_CHARS:
                raise FileError(
                    f"{path}:{number}: the line is longer than {LINE_CHARS:,} characters; split it"
                )
            yield line


def read_text(path: str | PathLike[str], *, max_bytes: int | None = None) -> str:
    """The whole file or pipe, without a byte-order mark and with its line ends as they are."""
    with _open(path) as file:
        data = file.read(-1 if max_bytes is None else max_bytes + 1)
    if max_bytes is not None and len(data) > max_bytes:
        raise FileError(f"{path} is larger than {max_bytes:,} bytes; split it")
    encoding = _detect(io.BytesIO(data), path)
    return data[len(encoding.bom) :].decode(encoding.codec)


def _open(path: str | PathLike[str]) -> BinaryIO:
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}; check the path") from None


def _detect(file: BinaryIO, path: str | PathLike[str]) -> Encoding:
    encoding = _guess(file)
    file.seek(len(encoding.bom))
    decoder = codecs.getincrementaldecoder(encoding.codec)("replace")
    strict = codecs.getincrementaldecoder(encoding.codec)()
    line = 1
    while True:
        block = file.read(_BLOCK)
        text = decoder.decode(block, final=not block)
        if "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            raise FileError(f"{path}:{line}: this is binary data, not text; save it as UTF-8 text")
        try:
            strict.decode(block, final=not block)
        except UnicodeDecodeError as error:
            line += error.object[: error.start].decode(encoding.codec).count("\n")
            raise FileError(
                f"{path}:{line}: this is not {encoding.codec} text; save the file as UTF-8"
            ) from None
        if not block:
            return encoding
        line += text.count("\n")


def _guess(file: BinaryIO) -> Encoding:
    head = file.read(1024)
    for codec in _MARKED:
        if head.startswith(bom := "\ufeff".encode(codec)):
            return Encoding(codec, bom)
    if head.count(0) > len(head) // 4:
        sample, candidates = head, ["utf_16_le", "utf_16_be"]
    else:
        file.seek(0)
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(LINE_CHARS), b"")
        sample = next((block for block in blocks if not block.isascii()), b"")
        # Nearly any bytes are valid Windows-1252, so it is only the last resort.
        if _COMMON_UTF8.search(sample) or _matches(sample, ["utf_8"]):
            return Encoding()
        candidates = ["cp1252"]
    return Encoding(_matches(sample, candidates) or "utf-8")


def _matches(sample: bytes, candidates: list[str]) -> str | None:
    best = from_bytes(sample, cp_isolation=candidates, threshold=float("inf")).best()
    return None if best is None else codecs.lookup(best.encoding).name
