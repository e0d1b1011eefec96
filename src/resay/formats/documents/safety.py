"""What a rewrite may not turn into, and what a file's encoding lets it be."""

import re
import unicodedata

BLOCK_MARKER = re.compile(r"[-+=>#~:!|•]|[*_]+(?:\s|$)|\d+[.)](?:\s|$)|<[/!?A-Za-z]|```")
"""Starts a list, heading, quotation or the like when it starts a line."""

_MARKUP = re.compile(r"[<>{}\[\]*_`|\\#~\x00-\x1f\x7f-\x9f]|&#?\w+;")
_FORMULA_STARTS = ("=", "+", "-", "@")
_PLAIN_PUNCTUATION = str.maketrans("‘’‚′“”„″‐‑–—−", "''''\"\"\"\"-----")


def adds_markup(text: str, rewrite: str) -> bool:
    before, after = _MARKUP.findall(text), _MARKUP.findall(rewrite)
    if any(after.count(sign) > before.count(sign) for sign in after):
        return True
    return bool(BLOCK_MARKER.match(rewrite)) and not BLOCK_MARKER.match(text)


def becomes_formula(cell: str, rewrite: str) -> bool:
    first = rewrite.lstrip()[:1]
    return first in _FORMULA_STARTS and first != cell.lstrip()[:1]


def can_encode(text: str, codec: str) -> bool:
    try:
        text.encode(codec)
    except UnicodeEncodeError:
        return False
    return True


def tidy(rewrite: str, codec: str) -> str:
    """The rewrite on one line, with plain stand-ins for punctuation that the codec lacks."""
    rewrite = re.sub(r"[ \t\r\n\u2028\u2029]+", " ", rewrite).strip()
    if can_encode(rewrite, codec):
        return rewrite
    return "".join(
        char if can_encode(char, codec) else char.translate(_PLAIN_PUNCTUATION)
        for char in unicodedata.normalize("NFC", rewrite)
    )
