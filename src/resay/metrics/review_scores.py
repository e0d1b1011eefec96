"""What the judges found: shares for each system, their agreement, and significance."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import ttest_rel

from resay.metrics.review_key import Pair
from resay.metrics.review_sheets import QUESTIONS, Marks

VERDICTS = (*QUESTIONS, "all_three")


def score_review(
    systems: Sequence[str], pairs: Sequence[Pair], marks: Mapping[str, Mapping[str, Marks]]
) -> dict[str, Any]:
    """Shares run from 0 to 1. A pair's score is the mean of its two judges' marks."""
    pairs = sorted(pairs, key=lambda pair: (systems.index(pair.system), pair.row))
    given = [[marks[judge][pair.id] for judge in pair.judges] for pair in pairs]
    votes = np.array([[[*three, all(three)] for three in both] for both in given], dtype=float)
    # votes: [pair, judge, verdict]; each system's scores: [source, verdict]
    scores = dict(zip(systems, np.split(votes.mean(axis=1), len(systems)), strict=True))
    return {
        "sources": len(pairs) // len(systems),
        "systems": {
            name: {
                **dict(zip(VERDICTS, table.mean(axis=0).tolist(), strict=True)),
                "unanswered": sum(not pair.answered for pair in pairs if pair.system == name),
            }
            for name, table in scores.items()
        },
        "kappa": {
            **{name: cohen_kappa(*votes[:, :, i].T) for i, name in enumerate(VERDICTS)},
            "overall": cohen_kappa(votes[:, 0, :-1].ravel(), votes[:, 1, :-1].ravel()),
        },
        "t_tests": [
            {
                "systems": [a, b],
                **{v: _t_test(scores[a][:, i], scores[b][:, i]) for i, v in enumerate(VERDICTS)},
            }
            for a, b in combinations(systems, 2)
        ],
    }


def cohen_kappa(first: NDArray[np.float64], second: NDArray[np.float64]) -> float | None:
    """Agreement beyond chance between two lists of 0 and 1. None if every mark is the same."""
    chance = first.mean() * second.mean() + (1 - first.mean()) * (1 - second.mean())
    return None if chance == 1 else float(((first == second).mean() - chance) / (1 - chance))


def _t_test(first: NDArray[np.float64], second: NDArray[np.float64]) -> dict[str, float | None]:
    """A paired, two-sided test. It is undefined when every source shows the same difference."""
    differences = first - second
    test = ttest_rel(first, second) if np.ptp(differences) else None
    return {
        "difference": float(differences.mean()),
        "t": None if test is None else float(test.statistic),
        "p": None if test is None else float(test.pvalue),
    }
