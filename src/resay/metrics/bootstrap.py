"""Paired bootstrap resampling (Koehn 2004): every system is scored on the same resamples."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from resay.metrics.scoring import Statistics

Interval = tuple[float, float]


@dataclass(frozen=True)
class Difference:
    """One system's score minus another's."""

    difference: float
    interval: Interval
    p: float
    """Two-sided: how often chance alone moves the difference this far."""


class Bootstrap:
    def __init__(
        self, systems: Mapping[str, Statistics], resamples: int = 1000, seed: int = 0
    ) -> None:
        self._scores = {name: statistics.scores() for name, statistics in systems.items()}
        rows = next(iter(systems.values())).rows
        generator = np.random.default_rng(seed)
        drawn: dict[str, list[dict[str, float]]] = {name: [] for name in systems}
        for _ in range(resamples):
            weights = np.bincount(generator.integers(rows, size=rows), minlength=rows).astype(float)
            for name, statistics in systems.items():
                drawn[name].append(statistics.scores(weights))
        self._samples = {
            name: {key: np.array([scores[key] for scores in draws]) for key in self._scores[name]}
            for name, draws in drawn.items()
        }

    def intervals(self, system: str) -> dict[str, Interval]:
        """Each score's 95% interval."""
        return {key: _interval(samples) for key, samples in self._samples[system].items()}

    def differences(self, system: str, baseline: str) -> dict[str, Difference]:
        found = {}
        for key, samples in self._samples[system].items():
            observed = self._scores[system][key] - self._scores[baseline][key]
            drawn = samples - self._samples[baseline][key]
            as_far = int(np.sum(np.abs(drawn - observed) >= abs(observed) - 1e-9))
            found[key] = Difference(observed, _interval(drawn), (as_far + 1) / (len(drawn) + 1))
        return found


def _interval(samples: NDArray[np.float64]) -> Interval:
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)
