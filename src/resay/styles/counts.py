"""Counting the words of two kinds of writing, in memory that grows only with the vocabulary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import regex

from resay.core.folding import fold
from resay.text.detokenize import detokenize
from resay.text.literals import blank_out, literal_spans
from resay.text.words import words

# Rough and quick: a wrong split only makes a word count twice.
_SENTENCE_END = regex.compile(r"[.!?:]\W*?\s")
# Finding literals is half of the cost, and plain words with plain punctuation hold none.
_NOT_PLAIN = regex.compile(r"[^\p{L}\p{N}\s,.;:!?'’\"“”()-]|[.:;][^\s\"”)]|\w\(|(?<!\w)-\w")

fold_word = lru_cache(maxsize=100_000)(fold)


def prose_sentences(text: str) -> Iterator[list[str]]:
    """The words of each sentence, without tokenisation, code, addresses or markup."""
    text = detokenize(text)
    if _NOT_PLAIN.search(text):
        text = blank_out(text, literal_spans(text), " ")
    return filter(None, map(words, _SENTENCE_END.split(text)))


def _tally() -> defaultdict[str, float]:
    return defaultdict(float)


@dataclass
class Pile:
    """One kind of writing. A word counts once in a sentence, so a chant cannot make a style."""

    uses: defaultdict[str, float] = field(default_factory=_tally)
    capitals: defaultdict[str, float] = field(default_factory=_tally)
    """Capitalised uses less lower-case ones, after the first word of a sentence."""
    total: float = 0.0
    sentences: float = 0.0

    def add(self, text: str, weight: float = 1.0) -> None:
        for sentence in prose_sentences(text):
            folded = list(map(fold_word, sentence))
            distinct = set(folded)
            for word in distinct:
                self.uses[word] += weight
            self.total += weight * len(distinct)
            self.sentences += weight
            for spelling, word in zip(sentence[1:], folded[1:], strict=True):
                if spelling.islower():
                    self.capitals[word] -= weight
                elif not spelling.isupper() and not word.startswith("i'"):
                    self.capitals[word] += weight


def count_texts(texts: Iterable[str]) -> Pile:
    pile = Pile()
    for text in texts:
        pile.add(text)
    return pile


def count_pairs(pairs: Iterable[tuple[str, Sequence[str]]]) -> tuple[Pile, Pile]:
    """Sources and references. A source's references together weigh as much as it does."""
    source, target = Pile(), Pile()
    for text, references in pairs:
        source.add(text)
        for reference in references:
            target.add(reference, 1 / len(references))
    return source, target
