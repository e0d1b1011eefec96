"""TER from sacreBLEU, whose slow search for shifts runs only where it can change the answer."""

from collections import Counter
from collections.abc import Sequence
from math import inf

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.ter import TER

_TER = TER(case_sensitive=True)
_EXACT_WORDS = 24  # Against a longer reference, sacreBLEU's edit distance is a beam's estimate.


def ter_counts(output: str, references: Sequence[str]) -> list[float]:
    """The fewest edits that reach a reference, and the references' mean length."""
    words = output.split()
    best = inf
    for floor, distance, reference in sorted(_bounds(words, text) for text in references):
        if floor >= best:
            break
        if floor == distance and len(reference.split()) <= _EXACT_WORDS:
            best = distance
        else:
            best = min(best, _TER.sentence_score(output, [reference]).num_edits)
    return [best, sum(len(text.split()) for text in references) / len(references)]


def _bounds(words: list[str], reference: str) -> tuple[int, int, str]:
    """A floor under the edits with shifts, and the edits without them."""
    others = reference.split()
    # A shift costs one edit, and cannot supply a word that is missing.
    unmatched = max(len(words), len(others)) - (Counter(words) & Counter(others)).total()
    numbers = {word: number for number, word in enumerate({*words, *others})}
    distance = Levenshtein.distance([numbers[w] for w in words], [numbers[w] for w in others])
    return min(distance, unmatched + 1), distance, reference


def ter_score(counts: Sequence[float]) -> float:
    edits, length = counts
    return 100 * (edits / length if length else min(edits, 1))
