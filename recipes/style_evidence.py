"""What aligned pairs do with each word: keep it, drop it, or put another in its place."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from resay.styles.counts import fold_word, prose_sentences
from resay.text.words import stem

Pair = tuple[str, Sequence[str]]

_LONGEST_EDIT = 3  # Words. A longer edit says little about any one of them.


@dataclass
class Evidence:
    """Counts of pairs. A source's references together weigh as much as one pair."""

    kept: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    replaced: Counter[str] = field(default_factory=Counter)
    """Of `dropped`, the times that a short edit put other words in its place."""

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.kept + other.kept, self.dropped + other.dropped, self.replaced + other.replaced
        )

    def drop_rate(self, word: str) -> float:
        return self._against_kept(self.dropped, word)

    def replace_rate(self, word: str) -> float:
        """Uses that went with a deleted clause count neither way."""
        return self._against_kept(self.replaced, word)

    def _against_kept(self, changed: Counter[str], word: str) -> float:
        return changed[word] / (changed[word] + self.kept[word] + 1)  # The 1 doubts rare words.


def folded_words(text: str) -> list[str]:
    return [fold_word(word) for sentence in prose_sentences(text) for word in sentence]


def gather(pairs: Iterable[Pair]) -> Evidence:
    evidence = Evidence()
    for source, references in pairs:
        before = folded_words(source)
        for after in map(folded_words, references):
            weight = 1 / len(references)
            roots = set(map(_root, after))
            dropped = {word for word in before if _root(word) not in roots}
            edits = _edits(before, after)
            short = {w for old, new in edits if new and len(old) <= _LONGEST_EDIT for w in old}
            evidence.kept.update(dict.fromkeys(set(before) - dropped, weight))
            evidence.dropped.update(dict.fromkeys(dropped, weight))
            evidence.replaced.update(dict.fromkeys(dropped & short, weight))
    return evidence


def _root(word: str) -> str:
    """Another inflection is the same word, but a contraction is a word of its own."""
    return word if "'" in word else stem(word)


def _edits(before: list[str], after: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    for kind, start, end, left, right in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            yield before[start:end], after[left:right]
