"""What to rewrite, and how."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, InitVar, dataclass
from functools import lru_cache
from os import PathLike
from os.path import isfile
from typing import Literal, TypedDict, get_args

from resay.core import limits
from resay.core.errors import InvalidRequest
from resay.core.folding import fold
from resay.core.word_list import read_word_list

Change = Literal["none", "low", "medium", "high"]
Decode = Literal["beam", "greedy", "sample"]
STYLES = ("simple", "formal", "casual", "polite", "shorter")


class Options(TypedDict, total=False):
    """The keywords of `Request`, for functions that pass them on."""

    n: int
    avoid: Sequence[str]
    avoid_file: str | PathLike[str] | None
    avoid_forms: bool
    keep: Sequence[str]
    keep_file: str | PathLike[str] | None
    style: str | PathLike[str] | None
    change: Change
    check: bool
    decode: Decode
    beam: int
    seed: int


@dataclass(frozen=True)
class Request:
    """A text with its options, which are named after the flags of `resay rewrite`.

    Making one with a wrong value raises `InvalidRequest`. The phrases of `avoid_file` and
    `keep_file` are read at once, and join `avoid` and `keep`.
    """

    text: str
    _: KW_ONLY
    n: int = 1
    avoid: Sequence[str] = ()
    avoid_file: InitVar[str | PathLike[str] | None] = None
    avoid_forms: bool = False
    keep: Sequence[str] = ()
    keep_file: InitVar[str | PathLike[str] | None] = None
    style: str | PathLike[str] | None = None
    change: Change = "medium"
    check: bool = True
    decode: Decode = "beam"
    beam: int = 4
    seed: int = 0

    def __post_init__(
        self, avoid_file: str | PathLike[str] | None, keep_file: str | PathLike[str] | None
    ) -> None:
        _check_text(self.text)
        _check_range("n", self.n, 1, limits.CANDIDATES)
        _check_range("beam", self.beam, 1, limits.BEAM)
        _check_range("seed", self.seed, 0, limits.SEED)
        _check_choice("change", self.change, get_args(Change))
        _check_choice("decode", self.decode, get_args(Decode))
        _check_choice("check", self.check, (True, False))
        _check_choice("avoid_forms", self.avoid_forms, (True, False))
        if self.style is not None:
            check_style(self.style)
        avoid, avoided = _phrases("avoid", self.avoid, avoid_file, limits.AVOID_PHRASES)
        keep, kept = _phrases("keep", self.keep, keep_file, limits.KEEP_PHRASES)
        if conflicts := kept & avoided:
            phrase = next(phrase for phrase in keep if _spelling(phrase) in conflicts)
            raise InvalidRequest(f"{phrase!r} is both kept and avoided; take it out of one list")
        object.__setattr__(self, "avoid", avoid)
        object.__setattr__(self, "keep", keep)


def check_style(style: object) -> None:
    if style not in STYLES and not (isinstance(style, str | PathLike) and isfile(style)):  # noqa: PTH113
        raise InvalidRequest(
            f"there is no style or style file {str(style)[:200]!r}; choose from "
            f"{', '.join(STYLES)}, or make a file with `resay style learn`"
        )


def _check_text(text: object) -> None:
    if not isinstance(text, str):
        raise InvalidRequest(f"text is of type {type(text).__name__}; give a string")
    if len(text) > limits.TEXT_CHARS:
        raise InvalidRequest(
            f"the text has {len(text):,} characters and the limit is {limits.TEXT_CHARS:,}; "
            "split it, or use `resay file`"
        )
    _check_unicode("the text", text)


def _check_unicode(name: str, text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise InvalidRequest(
            f"{name} has a broken character at position {error.start}; send it as UTF-8"
        ) from None


def _check_range(name: str, value: object, lowest: int, highest: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not lowest <= value <= highest:
        raise InvalidRequest(f"{name} is {value!r}; give a whole number from {lowest} to {highest}")


def _check_choice(name: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise InvalidRequest(f"{name} is {value!r}; choose from {', '.join(map(str, choices))}")


def _phrases(
    name: str, given: object, file: str | PathLike[str] | None, limit: int
) -> tuple[tuple[str, ...], frozenset[str]]:
    """The phrases of one option, tidied, and their folded forms."""
    if isinstance(given, str):
        given = [given]
    if not isinstance(given, Iterable):
        raise InvalidRequest(f"{name} is {given!r}; give a list of phrases")
    phrases = (*given, *(read_word_list(file) if file is not None else ()))
    if len(phrases) > limit:
        raise InvalidRequest(
            f"{name} has {len(phrases):,} phrases and the limit is {limit:,}; shorten the list"
        )
    if not all(isinstance(phrase, str) for phrase in phrases):
        raise InvalidRequest(f"{name} holds something that is not text; give a list of strings")
    return _tidy(name, phrases)


@lru_cache(maxsize=16)  # A batch's requests tend to share one long list.
def _tidy(name: str, phrases: tuple[str, ...]) -> tuple[tuple[str, ...], frozenset[str]]:
    for phrase in phrases:
        _check_unicode(f"a phrase to {name}", phrase)
        if len(phrase) > limits.PHRASE_CHARS:
            raise InvalidRequest(
                f"a phrase to {name} has {len(phrase):,} characters and the limit is "
                f"{limits.PHRASE_CHARS}; shorten it"
            )
        if not fold(phrase.rstrip("*")):
            raise InvalidRequest(f"the phrase {phrase!r} to {name} holds no word; take it out")
    tidy = tuple(dict.fromkeys(phrase.strip() for phrase in phrases))
    return tidy, frozenset(map(_spelling, tidy))


def _spelling(phrase: str) -> str:
    """Folded, but "set up" and "set-up" differ: a style guide may want one and not the other."""
    return fold(phrase.replace("-", "_"))
