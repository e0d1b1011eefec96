"""Every metric in one shape: counts for each row, and scores from the counts' sums.

Sums are all that a bootstrap needs, so no row is ever scored twice.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

from resay.metrics import bleu
from resay.metrics.meteor import meteor_counts, meteor_score
from resay.metrics.sari import sari_counts, sari_scores
from resay.metrics.ter import ter_counts, ter_score
from resay.metrics.tokens import Settings

MeaningScorer = Callable[[list[tuple[str, str]]], Sequence[float]]
"""From (source, output) pairs to scores between 0 and 1."""

_IBLEU_ALPHA = 0.8


@dataclass(frozen=True, slots=True)
class Row:
    source: str
    references: tuple[str, ...]
    outputs: tuple[str, ...]
    """Best first. An unanswered input has its source here."""

    def tokenized(self, tokenize: Callable[[str], str]) -> "Row":
        return Row(
            tokenize(self.source),
            tuple(map(tokenize, self.references)),
            tuple(map(tokenize, self.outputs)),
        )


@dataclass(frozen=True)
class Batch:
    """Rows to be counted, as written and as tokens."""

    raw: Sequence[Row]
    rows: Sequence[Row]
    settings: Settings
    meaning: MeaningScorer | None


Counts = Sequence[Sequence[float]]


@dataclass(frozen=True)
class Measure:
    count: Callable[[Batch], Counts]
    score: Callable[[Sequence[float]], dict[str, float]]


def _count_bleu(batch: Batch) -> Counts:
    return [bleu.bleu_counts(row.outputs[0], row.references) for row in batch.rows]


def _score_bleu(counts: Sequence[float]) -> dict[str, float]:
    return {f"bleu{order}": bleu.bleu_score(counts, order) for order in bleu.ORDERS}


def _count_source_bleu(batch: Batch) -> Counts:
    return [bleu.bleu_counts(row.outputs[0], [row.source]) for row in batch.rows]


def ibleu(reference_bleu: float, source_bleu: float) -> float:
    """Sun and Zhou's (2012) reward for nearing the references and leaving the source."""
    return _IBLEU_ALPHA * reference_bleu - (1 - _IBLEU_ALPHA) * source_bleu


def _count_meteor(batch: Batch) -> Counts:
    return meteor_counts([(row.outputs[0], row.references) for row in batch.rows])


def _count_ter(batch: Batch) -> Counts:
    return [ter_counts(row.outputs[0], row.references) for row in batch.rows]


def _count_sari(batch: Batch) -> Counts:
    rows = batch.rows
    if batch.settings.legacy_sari:
        cased = Settings(keep_case=True).tokenize
        rows = [replace(row.tokenized(cased), source=row.source) for row in batch.raw]
    return [sari_counts(row.source, row.outputs[0], row.references) for row in rows]


def _count_copies(batch: Batch) -> Counts:
    return [[row.outputs[0] == row.source, 1] for row in batch.rows]


def _count_variety(batch: Batch) -> Counts:
    counts = []
    for row in batch.rows:
        pairs = [bleu.bleu_counts(a, [b]) for a, b in permutations(row.outputs, 2)]
        means = [sum(column) / (len(row.outputs) - 1) for column in zip(*pairs, strict=True)]
        counts.append([len(set(row.outputs)), 1, *(means or [0] * bleu.WIDTH)])
    return counts


def _score_variety(counts: Sequence[float]) -> dict[str, float]:
    distinct, rows, *pairs = counts
    # Short outputs have no 4-grams, and that must not look like variety.
    order = sum(round(total) > 0 for total in pairs[6:])
    variety = max(0.0, 100 - bleu.bleu_score(pairs, order)) if order else 0.0
    return {"variety": variety, "distinct_outputs": distinct / rows}


def _count_meaning(batch: Batch) -> Counts:
    assert batch.meaning is not None
    scores = batch.meaning([(row.source, row.outputs[0]) for row in batch.raw])
    return [[score, 1] for score in scores]


MEASURES = {
    "bleu": Measure(_count_bleu, _score_bleu),
    "meteor": Measure(_count_meteor, lambda counts: {"meteor": meteor_score(counts)}),
    "ter": Measure(_count_ter, lambda counts: {"ter": ter_score(counts)}),
    "sari": Measure(_count_sari, sari_scores),
    "source_bleu": Measure(_count_source_bleu, lambda c: {"source_bleu": bleu.bleu_score(c)}),
    "copy_rate": Measure(_count_copies, lambda c: {"copy_rate": 100 * c[0] / c[1]}),
    "variety": Measure(_count_variety, _score_variety),
    "meaning": Measure(_count_meaning, lambda c: {"meaning": 100 * c[0] / c[1]}),
}
