"""Which of the rewrites that pass a writer would most likely send."""

from collections.abc import Sequence
from math import log

from resay.pipeline.task import Accepted, Draft, Task
from resay.text.terms import nouns
from resay.text.words import change, stem, stems

_WANTED_CHANGE = {"none": 0.0, "low": 0.12, "medium": 0.24, "high": 0.45}
_NEAR_DUPLICATE = 0.1


def shortfall(task: Task, draft: Draft) -> float:
    """From 0 to 1, how far the draft is from the amount of change that was asked for."""
    wanted = _WANTED_CHANGE[task.request.change]
    if task.must_change or not wanted:
        return 0.0
    return max(0.0, 1 - change(task.text, draft.text) / wanted)


def promise(task: Task, draft: Draft) -> float:
    """A draft's merit, as far as it is known before the entailment check."""
    kept = set(stems(draft.text))
    lost_nouns = sum(stem(noun) not in kept for noun in nouns(task.text))
    short = shortfall(task, draft)
    return 3 * draft.log_prob - 0.5 * lost_nouns - (1 + 2 * short if short else 0)


def merit(task: Task, draft: Draft, meaning: float | None) -> float:
    return promise(task, draft) + (0 if meaning is None else 10 * log(meaning))


def distinct(accepted: Sequence[Accepted]) -> list[Accepted]:
    """Best first, without those that are nearly a better one."""
    chosen: list[Accepted] = []
    for one in sorted(accepted, key=lambda one: -one.merit):
        if not any(near_duplicates(one.draft, other.draft) for other in chosen):
            chosen.append(one)
    return chosen


def near_duplicates(one: Draft, other: Draft) -> bool:
    return change(one.text, other.text) < _NEAR_DUPLICATE


CLOSE_ENOUGH = 0.05


def is_good(task: Task, best: Accepted) -> bool:
    return not shortfall(task, best.draft)
