"""Lines from a pipe, in batches, without waiting for lines that have not come."""

import codecs
import re
from collections.abc import Iterator
from typing import BinaryIO

from resay.core import limits
from resay.core.errors import FileError

_BLOCK = 1 << 16
_LINE_END = re.compile(r"\r\n?|\n")
_RAW_BYTE = re.compile("[\udc80-\udcff]")


def line_batches(stream: BinaryIO) -> Iterator[list[str]]:
    """Whatever whole lines have arrived: many from a file, one from a program awaiting a reply."""
    read = getattr(stream, "read1", stream.read)
    block = read(_BLOCK)
    is_utf16 = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    decoder = codecs.getincrementaldecoder("utf-16" if is_utf16 else "utf-8-sig")(
        "replace" if is_utf16 else "surrogateescape"
    )
    rest, after_return = "", False
    while block:
        text = decoder.decode(block)
        if "\0" in text:
            raise FileError("standard input is not text; send it as UTF-8")
        *lines, rest = _LINE_END.split(rest + (text.removeprefix("\n") if after_return else text))
        after_return = text.endswith("\r")
        if len(rest) > limits.TEXT_CHARS:  # The caller refuses it, without reading on.
            lines.append(rest)
            rest = ""
        if lines:
            yield list(map(_mended, lines))
        block = read(_BLOCK)
    if rest := rest + decoder.decode(b"", final=True):
        yield [_mended(rest)]


def _mended(line: str) -> str:
    """A stream cannot be read twice to find its encoding: a line that is not UTF-8 is taken as
    Windows-1252."""
    if not _RAW_BYTE.search(line):
        return line
    return line.encode(errors="surrogateescape").decode("cp1252", errors="replace")
