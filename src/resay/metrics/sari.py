"""SARI (Xu et al. 2016) in its corpus-level form, with F1 for all three operations."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

_ORDERS = 4
_OPERATIONS = ("add", "keep", "del")


def sari_counts(source: str, output: str, references: Sequence[str]) -> list[float]:
    """For each order and operation: n-grams that are right, the output's and the references'."""
    source_words, output_words = source.split(), output.split()
    reference_words = [text.split() for text in references]
    weight = len(references)  # The references' n-grams are summed, so the others are scaled up.
    counts: list[float] = []
    for order in range(1, _ORDERS + 1):
        before = _ngrams([source_words], order)
        after = _ngrams([output_words], order)
        wanted = _ngrams(reference_words, order)
        added, to_add = after.keys() - before.keys(), wanted.keys() - before.keys()
        kept = to_keep = kept_right = deleted_right = 0
        for ngram, count in before.items():
            by_output = min(count, after.get(ngram, 0)) * weight
            by_references = min(count * weight, wanted.get(ngram, 0))
            kept += by_output
            to_keep += by_references
            kept_right += min(by_output, by_references)
            deleted_right += count * weight - max(by_output, by_references)
        total = before.total() * weight
        counts += [len(added & to_add), len(added), len(to_add)]
        counts += [kept_right, kept, to_keep]
        counts += [deleted_right, total - kept, total - to_keep]
    return counts


def _ngrams(texts: list[list[str]], order: int) -> Counter[tuple[str, ...]]:
    return Counter(
        [gram for words in texts for gram in zip(*(words[i:] for i in range(order)), strict=False)]
    )


def sari_scores(counts: Sequence[float]) -> dict[str, float]:
    """SARI and its parts, and the same three F1 scores for single words alone."""
    f1 = [_f1(*counts[start : start + 3]) for start in range(0, len(counts), 3)]
    return {
        "sari": fmean(f1),
        **{f"sari_{name}": fmean(f1[index::3]) for index, name in enumerate(_OPERATIONS)},
        **{f"word_{name}": f1[index] for index, name in enumerate(_OPERATIONS)},
    }


def _f1(right: float, made: float, wanted: float) -> float:
    return 200 * right / (made + wanted) if right else 0.0
