"""How text becomes tokens before it is scored."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from collections.abc import Callable

Tokenizer = Literal["13a", "none"]


@dataclass(frozen=True)
class Settings:
    keep_case: bool = False
    tokenizer: Tokenizer = "13a"
    legacy_sari: bool = False
    """SARI as its first script had it: case kept, and sources split on spaces only."""

    def tokenize(self, text: str) -> str:
        """The text with single spaces between its tokens."""
        text = " ".join((text if self.keep_case else text.lower()).split())
        return _tokenizer_13a()(text) if self.tokenizer == "13a" else text


@cache
def _tokenizer_13a() -> "Callable[[str], str]":
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    return Tokenizer13a()  # type: ignore[no-untyped-call]
