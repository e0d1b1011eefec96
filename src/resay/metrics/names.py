"""The scores' keys, their headings, and the measures behind them."""

from collections.abc import Iterable

from resay.core.errors import InvalidRequest

# Key: heading, then the measures that it needs.
SCORES = {
    **{f"bleu{order}": (f"BLEU-{order}", "bleu") for order in range(1, 5)},
    "meteor": ("METEOR", "meteor"),
    "ter": ("TER (lower is better)", "ter"),
    "sari": ("SARI", "sari"),
    **{f"sari_{part}": (f"SARI {part.title()}", "sari") for part in ("add", "keep", "del")},
    **{f"word_{part}": (f"Word {part.title()} F1", "sari") for part in ("add", "keep", "del")},
    "source_bleu": ("BLEU against the source", "source_bleu"),
    "ibleu": ("iBLEU", "bleu", "source_bleu"),
    "copy_rate": ("Copy rate", "copy_rate"),
    "variety": ("Variety", "variety"),
    "distinct_outputs": ("Distinct outputs", "variety"),
    "meaning": ("Meaning", "meaning"),
}
METRICS = ("bleu", "meteor", "ter", "sari", "ibleu", "copy_rate", "variety", "meaning")
PLAIN_METRICS = ("bleu", "ter", "sari", "ibleu", "copy_rate", "variety")
"""Those that need neither Java nor a model."""


def measures_for(metrics: Iterable[str]) -> list[str]:
    """The measures behind these metrics. A score's key stands for the metric that gives it."""
    measures: list[str] = []
    for name in metrics:
        if name not in SCORES and name not in METRICS:
            raise InvalidRequest(f"there is no metric {name!r}; choose from {', '.join(METRICS)}")
        measures += SCORES[name][1:] if name in SCORES else [name]
    return list(dict.fromkeys(measures))
