"""Lists of phrases to avoid or keep."""

import re
import warnings
from os import PathLike

from resay.core import limits
from resay.core.errors import FileError, ResayWarning
from resay.core.folding import fold
from resay.core.text_file import read_text

_COMMENT = re.compile(r"(?:^|\s)#.*")  # Not the # of "C#".
_COMMA = re.compile(r"(?<!\d),|,(?!\d{3})")  # Not the comma of "1,000".


def read_word_list(path: str | PathLike[str]) -> dict[str, str]:
    """Each phrase of the file with its suggested replacements, which may be empty."""
    entries: dict[str, str] = {}
    text = read_text(path, max_bytes=limits.WORD_LIST_BYTES)
    for number, line in enumerate(text.splitlines(), start=1):
        phrases, _, suggestions = _COMMENT.sub("", line).lstrip().partition("\t")
        for cell in _COMMA.split(_unquote(phrases)):
            phrase = " ".join(_unquote(cell).split())
            if len(phrase) > limits.PHRASE_CHARS:
                raise FileError(
                    f"{path}:{number}: a phrase is longer than {limits.PHRASE_CHARS} characters; "
                    "put one phrase on each line"
                )
            if fault := _why_unmatchable(phrase):
                warnings.warn(f"{path}:{number}: {phrase!r} {fault}", ResayWarning, stacklevel=2)
            if fold(phrase.rstrip("*")):
                entries[phrase] = _unquote(suggestions)
    return entries


def _unquote(cell: str) -> str:
    """A cell without the quotes that a spreadsheet puts around it."""
    cell = cell.strip()
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1]
    return cell[1:-1] if quoted else cell


def _why_unmatchable(phrase: str) -> str | None:
    if phrase and not fold(phrase.rstrip("*")):
        return "holds no word, so it is skipped"
    if "*" in phrase.rstrip("*"):
        return "will not match prose: * stands for an ending, so put it last"
    if re.search(r"[();]|\.\.\.|…|__", phrase):
        return "matches only with that punctuation; write each phrase out, on its own line"
    return None
