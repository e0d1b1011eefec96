"""Choosing a style's threshold by what a model makes of held-out pairs."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from resay.core.errors import InvalidRequest
from resay.styles.style import Style

Decoder = Callable[[list[str], list[list[str]]], Iterable[str]]
"""From sources, and the words that each must do without, to an output for each."""

_SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)  # Of all the bans the style could make.


@dataclass(frozen=True)
class Trial:
    threshold: float
    bans: float
    """The mean number in a source."""
    score: float


class Tuner:
    """Tries thresholds from one that bans nothing down to one that bans every listed word."""

    def __init__(self, style: Style, sources: Sequence[str]) -> None:
        widest = replace(style, threshold=min(style.scores.values()))
        self._sources = sources
        self._found = [widest.scores_in(source) for source in sources]
        scores = sorted((s for found in self._found for s in found.values()), reverse=True)
        if not scores:
            raise InvalidRequest(
                "no dev source holds a word of the style; give dev pairs like the training text"
            )
        levels = {scores[int(share * (len(scores) - 1))] for share in _SHARES}
        above_all = round(max(style.scores.values()) + 0.001, 3)
        self.thresholds = sorted({above_all, style.threshold, *levels}, reverse=True)

    def trials(self, decode: Decoder, score: Callable[[list[str]], float]) -> Iterator[Trial]:
        """A source is decoded again only when its bans change."""
        outputs = [""] * len(self._sources)
        before: list[list[str] | None] = [None] * len(self._sources)
        for threshold in self.thresholds:
            bans = [[w for w, s in found.items() if s >= threshold] for found in self._found]
            rows = [row for row, words in enumerate(bans) if words != before[row]]
            if rows:
                texts = decode([self._sources[row] for row in rows], [bans[row] for row in rows])
                for row, text in zip(rows, texts, strict=True):
                    outputs[row] = text
            before = list(bans)
            yield Trial(threshold, sum(map(len, bans)) / len(bans), score(outputs))


def best_trial(trials: Iterable[Trial]) -> Trial:
    """Of equal scores, the one with the higher threshold."""
    return max(trials, key=lambda trial: (trial.score, trial.threshold))


def plot_trials(trials: Sequence[Trial], metric: str) -> bytes:
    """The curve as a PNG. Needs matplotlib."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="threshold", ylabel=f"dev {metric}")
    axes.plot([t.threshold for t in trials], [t.score for t in trials], marker="o")
    axes.axhline(trials[0].score, color="grey", linestyle=":", label="no bans")
    axes.axvline(best_trial(trials).threshold, color="green", linestyle="--", label="chosen")
    axes.legend()
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100)
    return picture.getvalue()
