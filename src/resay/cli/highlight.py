"""Marking a rewrite's new words on a terminal."""

import os
import sys
from difflib import SequenceMatcher

from resay.text.words import word_spans, words

_ON, _OFF = "\x1b[1;32m", "\x1b[0m"


def marked(source: str, rewrite: str) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return rewrite
    spans = word_spans(rewrite)
    matcher = SequenceMatcher(None, words(source.lower()), [rewrite[a:b].lower() for a, b in spans])
    for edit, _, _, first, last in reversed(matcher.get_opcodes()):
        if edit in ("replace", "insert"):
            start, end = spans[first][0], spans[last - 1][1]
            rewrite = rewrite[:start] + _ON + rewrite[start:end] + _OFF + rewrite[end:]
    return rewrite
