"""Scoring words by their association with the source style (Kajiwara 2019)."""

import heapq
import math
from typing import Literal

from resay.core import limits
from resay.core.errors import InvalidRequest
from resay.styles.counts import Pile
from resay.styles.style import Style

Score = Literal["ratio", "pmi"]

MIN_SENTENCES = 20
_SMOOTHING = 1.0  # Uses added to each side, when the sides are of one size.
_SIGNIFICANT = 3.84  # The G statistic at p = 0.05.
_USUAL_RATIO = 2.0  # In pairs, a word that the references drop more often than they keep.

# A rewrite may lose a banned word, so words that carry facts are never learnt.
_FACT_WORDS = frozenset(
    """no not never none nothing nobody nowhere neither nor without cannot if unless except
    can could may might must shall should will would ought least most less fewer more only
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion trillion dozen half twice percent first second third
    """.split()  # noqa: SIM905
)


def learn_style(source: Pile, target: Pile, *, name: str, score: Score = "ratio") -> Style:
    """The words that mark `source` against `target`, with a threshold that suits most corpora."""
    _check_piles(source, target)
    measure = log_ratio if score == "ratio" else pmi
    scores = {
        word: value
        for word in source.uses
        if (value := round(measure(word, source, target), 3)) > 0
        and (score == "pmi" or is_significant(word, source, target))
        and len(word) <= limits.PHRASE_CHARS
        and not carries_facts(word, source, target)
    }
    if not scores:
        raise InvalidRequest(
            "no word is clearly more common in the source text than in the target text; "
            "give more text, or two kinds that differ more"
        )
    strongest = dict(heapq.nlargest(limits.AVOID_PHRASES, sorted(scores.items()), lambda e: e[1]))
    threshold = min(_usual_threshold(source, target, score), max(scores.values()))
    return Style(name, strongest, threshold)


def log_ratio(word: str, source: Pile, target: Pile) -> float:
    """log P(word | source) - log P(word | target): the difference of the word's two PMIs.

    Both probabilities gain the same amount, which draws a rare word's score towards zero
    however unequal the piles are.
    """
    prior = _SMOOTHING / min(source.total, target.total)
    return math.log((_share(word, source) + prior) / (_share(word, target) + prior))


def pmi(word: str, source: Pile, target: Pile) -> float:
    """log P(word | source) - log P(word), unsmoothed, as published."""
    return math.log(_share(word, source) / _pooled_share(word, source, target))


def is_significant(word: str, source: Pile, target: Pile) -> bool:
    """Dunning's log-likelihood test: whether chance is an unlikely cause of the difference."""
    pooled = _pooled_share(word, source, target)
    seen = [pile for pile in (source, target) if word in pile.uses]
    statistic = 2 * sum(pile.uses[word] * math.log(_share(word, pile) / pooled) for pile in seen)
    return statistic >= _SIGNIFICANT


def carries_facts(word: str, *piles: Pile) -> bool:
    """Whether this is a negation, a modal, a number or, by its capitals in the piles, a name."""
    is_name = sum(pile.capitals.get(word, 0.0) for pile in piles) > 0
    return is_name or word in _FACT_WORDS or any(char.isnumeric() for char in word)


def _share(word: str, pile: Pile) -> float:
    return pile.uses.get(word, 0.0) / pile.total


def _pooled_share(word: str, source: Pile, target: Pile) -> float:
    uses = source.uses.get(word, 0.0) + target.uses.get(word, 0.0)
    return uses / (source.total + target.total)


def _usual_threshold(source: Pile, target: Pile, score: Score) -> float:
    """The score of a common word that the source uses `_USUAL_RATIO` times as often."""
    pooled = (_USUAL_RATIO * source.total + target.total) / (source.total + target.total)
    return round(math.log(_USUAL_RATIO / (pooled if score == "pmi" else 1)), 3)


def _check_piles(source: Pile, target: Pile) -> None:
    for side, pile in (("source", source), ("target", target)):
        if round(pile.sentences) < MIN_SENTENCES:
            raise InvalidRequest(
                f"the {side} text is too small to learn from (sentences: {pile.sentences:.0f}); "
                f"give at least {MIN_SENTENCES}, and hundreds if you can"
            )
    if source.uses.keys() == target.uses.keys() and all(
        math.isclose(_share(word, source), _share(word, target)) for word in source.uses
    ):
        raise InvalidRequest(
            "the source and target texts have identical words; give two different kinds of writing"
        )
