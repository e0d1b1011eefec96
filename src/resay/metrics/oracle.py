"""Kajiwara's (2019) oracle. It reads the references, so its scores are only an upper bound."""

from collections.abc import Sequence

from resay.core.folding import fold
from resay.text.words import words


def oracle_bans(source: str, references: Sequence[str]) -> list[str]:
    """The source's words that every reference lacks."""
    wanted = {fold(word) for text in references for word in words(text)}
    # A ban on "Juliet" would also block the reference's "Juliet's".
    wanted.update([part for word in wanted for part in word.split("'")])
    return list({fold(word): word for word in words(source) if fold(word) not in wanted}.values())
