"""The words that `--change` bans: those that the model has a confident alternative for."""

from collections.abc import Collection, Mapping
from math import ceil

from resay.core.folding import fold
from resay.text.inflection import lemmas
from resay.text.lexicon import zipf
from resay.text.terms import nouns
from resay.text.words import FUNCTION_WORDS, words

_SHARE_OF_WORDS = {"none": 0.0, "low": 0.08, "medium": 0.16, "high": 0.28}
_RAREST_ZIPF = 3.0  # Rarer words are mostly terms.


def words_to_change(
    text: str, confidence: Mapping[str, float], change: str, protected: Collection[str]
) -> list[str]:
    """The folded words to ban, safest first. `confidence` scores each word's best alternative."""
    terms = nouns(text)
    free = [
        word
        for word in dict.fromkeys(map(fold, words(text)))
        if word in confidence
        and word not in protected
        and word not in FUNCTION_WORDS
        and word not in terms
        and lemmas(word)
        and zipf(word) >= _RAREST_ZIPF
    ]
    free.sort(key=lambda word: -confidence[word])
    return free[: ceil(_SHARE_OF_WORDS[change] * len(words(text)))]
