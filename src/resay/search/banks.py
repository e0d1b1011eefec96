"""Dynamic beam allocation (Post and Vilar 2018): share a beam among degrees of progress."""

from collections import Counter
from collections.abc import Callable, Iterable

from resay.search.hypothesis import Hypothesis


def allocate(
    candidates: Iterable[Hypothesis], bank_of: Callable[[Hypothesis], int], slots: int
) -> list[Hypothesis]:
    """Deal the slots round-robin over the banks, the furthest bank first.

    The furthest bank always gets a slot, so every phrase is written in the end, even with more
    banks than slots. The likeliest third of the beam is set aside before dealing: those
    hypotheses wait for the place where a phrase belongs, instead of blurting it out.
    """
    by_rank = sorted(candidates, key=lambda hypothesis: -hypothesis.rank)
    likeliest = min(slots - 1, (slots + 2) // 3)
    taken: Counter[int] = Counter()
    turns = []
    for place, hypothesis in enumerate(by_rank):
        bank = bank_of(hypothesis)
        turns.append((place >= likeliest, taken[bank], -bank, place))
        taken[bank] += 1
    return [by_rank[place] for place in sorted(turn[-1] for turn in sorted(turns)[:slots])]
