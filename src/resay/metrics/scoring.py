"""Scoring systems on one test set."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import sacrebleu
from numpy.typing import NDArray

from resay.core.errors import InvalidRequest, ResayWarning
from resay.metrics.measures import MEASURES, Batch, MeaningScorer, Row, ibleu
from resay.metrics.meteor import MeteorUnavailable
from resay.metrics.names import PLAIN_METRICS, SCORES, measures_for
from resay.metrics.tokens import Settings

Output = str | Sequence[str] | None
"""One input's output, or several, best first. None or nothing is no answer."""

_DEFAULTS = Settings()


@dataclass(frozen=True)
class Statistics:
    """One system's counts: for each measure, an array with a row for each input."""

    counts: Mapping[str, NDArray[np.float64]]
    rows: int
    unanswered: int

    def scores(self, weights: NDArray[np.float64] | None = None) -> dict[str, float]:
        """The corpus's scores. `weights` say how often each row counts."""
        scores: dict[str, float] = {}
        for name, counts in self.counts.items():
            sums = counts.sum(axis=0) if weights is None else weights @ counts
            scores |= MEASURES[name].score(sums.tolist())
        if "bleu4" in scores and "source_bleu" in scores:
            scores["ibleu"] = ibleu(scores["bleu4"], scores["source_bleu"])
        return {key: scores[key] for key in SCORES if key in scores}


def score_outputs(
    sources: Sequence[str],
    references: Sequence[Sequence[str]],
    outputs: Sequence[Output],
    metrics: Sequence[str] = PLAIN_METRICS,
    *,
    settings: Settings = _DEFAULTS,
    meaning: MeaningScorer | None = None,
) -> dict[str, float]:
    """One system's scores. `references[i]` are those of `sources[i]`."""
    found = gather(sources, references, {"": outputs}, metrics, settings=settings, meaning=meaning)
    return found[""].scores()


def gather(
    sources: Sequence[str],
    references: Sequence[Sequence[str]],
    systems: Mapping[str, Sequence[Output]],
    metrics: Sequence[str] = PLAIN_METRICS,
    *,
    settings: Settings = _DEFAULTS,
    meaning: MeaningScorer | None = None,
) -> dict[str, Statistics]:
    """Each system's statistics. A row that several systems share is counted once."""
    measures = measures_for(metrics)
    if "meaning" in measures and meaning is None:
        raise InvalidRequest("the meaning metric needs a scorer; pass one, or leave it out")
    _check_shapes(sources, references, systems)
    answers = {name: list(map(_answers, outputs)) for name, outputs in systems.items()}
    unique: dict[Row, int] = {}
    indices = {
        name: [
            unique.setdefault(Row(source, tuple(wanted), given or (source,)), len(unique))
            for source, wanted, given in zip(sources, references, outputs, strict=True)
        ]
        for name, outputs in answers.items()
    }
    if all(len(row.outputs) == 1 for row in unique):
        measures = [name for name in measures if name != "variety"]
    tokenize = cache(settings.tokenize)
    batch = Batch(list(unique), [row.tokenized(tokenize) for row in unique], settings, meaning)
    counts = {}
    for measure in measures:
        try:
            counts[measure] = np.array(MEASURES[measure].count(batch), dtype=np.float64)
        except MeteorUnavailable as error:
            warnings.warn(f"no METEOR score: {error}", ResayWarning, stacklevel=2)
    return {
        name: Statistics(
            {measure: table[rows] for measure, table in counts.items()},
            rows=len(rows),
            unanswered=answers[name].count(()),
        )
        for name, rows in indices.items()
    }


def _answers(output: Output) -> tuple[str, ...]:
    texts = [output] if isinstance(output, str) else output or ()
    return tuple(text for text in texts if text.strip())


def _check_shapes(
    sources: Sequence[str],
    references: Sequence[Sequence[str]],
    systems: Mapping[str, Sequence[Output]],
) -> None:
    if not sources:
        raise InvalidRequest("the test set is empty; give at least one source")
    if len(references) != len(sources) or any(isinstance(r, str) or not r for r in references):
        raise InvalidRequest("the references do not match the sources; give a list for each")
    for outputs in systems.values():
        if len(outputs) != len(sources):
            raise InvalidRequest(
                f"there are {len(outputs):,} outputs for {len(sources):,} sources; give one each"
            )


def signature(references: Sequence[Sequence[str]], settings: Settings, keys: Sequence[str]) -> str:
    """The settings behind the scores `keys`. Figures compare only if their signatures agree."""
    sizes = {len(texts) for texts in references}
    parts = {
        "rows": len(references),
        "nrefs": min(sizes) if len(sizes) == 1 else f"{min(sizes)}-{max(sizes)}",
        "case": "mixed" if settings.keep_case else "lc",
        "tok": settings.tokenizer,
        "smooth": "bleu4" in keys and "exp",
        "meteor": "meteor" in keys and "1.5-norm",
        "sari": "sari" in keys and ("legacy" if settings.legacy_sari else "corpus-f1"),
        "ibleu": "ibleu" in keys and 0.8,
        "sacrebleu": sacrebleu.__version__,
    }
    return "|".join(f"{name}:{value}" for name, value in parts.items() if value)
