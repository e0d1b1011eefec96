"""The plain-text constraint check. It shares no matching code with the search that it checks."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from resay.core.folding import fold, fold_char, is_word_char
from resay.core.limits import PHRASE_CHARS
from resay.text.inflection import phrase_forms
from resay.text.literals import Span, blank_out, literal_spans


class Hit(NamedTuple):
    start: int
    end: int
    phrase: str
    """As the list has it."""


def occurrences(text: str, phrase: str) -> list[Span]:
    """Where the phrase stands verbatim, as whole words."""
    if phrase not in text:
        return []
    matches = regex.finditer(regex.escape(phrase), text, overlapped=True)
    return [m.span() for m in matches if _is_edge(text, m.start()) and _is_edge(text, m.end())]


def contains(text: str, phrase: str) -> bool:
    return bool(occurrences(text, phrase))


@lru_cache(maxsize=16)
def expand_avoided(avoid: tuple[str, ...], forms: bool) -> dict[str, str]:
    """From each folded form that is banned, with any trailing *, to the entry that bans it."""
    expanded = {fold(phrase): phrase for phrase in avoid}
    for form, phrase in list(expanded.items()) if forms else ():
        for inflected in phrase_forms(form):
            expanded.setdefault(inflected, phrase)
    return expanded


def find_avoided(
    text: str, avoid: Sequence[str], *, forms: bool = False, keep: Sequence[str] = ()
) -> list[Hit]:
    """The avoided phrases in the text's prose, outside any kept phrase, in order."""
    if not avoid:
        return []
    by_first_word = _index(tuple(avoid), forms)
    # A literal is exempt, unless the list names just that literal: Node.js.
    named = expand_avoided(tuple(avoid), forms)
    exempt = [(a, b) for a, b in literal_spans(text) if text[a:b].casefold() not in named]
    folded, origins = _fold_with_origins(blank_out(text, exempt))
    kept = [span for phrase in keep for span in occurrences(text, phrase)]
    hits = []
    for start in range(len(folded)):
        if folded[start] == " " or not _is_edge(folded, start) or _in_negative(folded, start - 1):
            continue
        word = _first_word(folded, start)
        keys = [
            word,
            *(word[:length] + "*" for length in range(1, min(len(word), PHRASE_CHARS) + 1)),
        ]
        for form, phrase in (entry for key in keys for entry in by_first_word.get(key, ())):
            if end := _match_end(folded, start, form):
                hit = Hit(origins[start], origins[end - 1] + 1, phrase)
                if not any(left <= hit.start and hit.end <= right for left, right in kept):
                    hits.append(hit)
    return list(dict.fromkeys(hits))


@lru_cache(maxsize=16)
def _index(avoid: tuple[str, ...], forms: bool) -> dict[str, list[tuple[str, str]]]:
    index: dict[str, list[tuple[str, str]]] = {}
    for form, phrase in expand_avoided(avoid, forms).items():
        word = _first_word(form, 0)
        is_stem = form != word and form.rstrip("*") == word
        index.setdefault(word + "*" if is_stem else word, []).append((form, phrase))
    return index


def _first_word(text: str, start: int) -> str:
    end = start + 1
    while not _is_edge(text, end):
        end += 1
    return text[start:end]


def _match_end(folded: str, start: int, form: str) -> int | None:
    stem = form.rstrip("*")
    if not folded.startswith(stem, start):
        return None
    end = start + len(stem)
    while stem != form and end < len(folded) and is_word_char(folded[end]):
        end += 1
    return end if _is_edge(folded, end) and not _in_negative(folded, end) else None


def _is_edge(text: str, index: int) -> bool:
    return index in (0, len(text)) or not (
        is_word_char(text[index - 1]) and is_word_char(text[index])
    )


def _in_negative(folded: str, index: int) -> bool:
    """Whether this is the apostrophe of n't: "won't" does not hold the word "won"."""
    return index > 0 and folded.startswith("n't", index - 1) and _is_edge(folded, index + 2)


def _fold_with_origins(text: str) -> tuple[str, list[int]]:
    chars: list[str] = []
    origins: list[int] = []
    for index, original in enumerate(text):
        for char in fold_char(original):
            if char != " " or chars[-1:] != [" "]:
                chars.append(char)
                origins.append(index)
    return "".join(chars), origins
