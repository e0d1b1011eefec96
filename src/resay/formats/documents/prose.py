"""Marked-up text as the clean prose that a model can read, with the way back to the markup."""

import re
from dataclasses import dataclass, field
from itertools import count

BOUNDARY = "\n"
"""Stands in clean text wherever no sentence can run on: a hard line break, a bullet, a gap."""

_SPACES = re.compile(r"[ \t]{2,}|\t")


@dataclass(frozen=True)
class Mark:
    """Markup around `text[start:end]`, such as a link or emphasis."""

    start: int
    end: int
    opener: slice
    closer: slice
    """Where the markup itself stands in the source."""
    is_name: bool
    """Whether the text names something, as a link's does, even when it is a whole sentence."""


@dataclass
class Prose:
    """Character i of `text` was written as `source[starts[i]:ends[i]]`.

    A reader walks the source from left to right, and says what each stretch is.
    """

    source: str
    text: str = ""
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    """In the order that they close."""
    hidden: dict[str, str] = field(default_factory=dict)
    """The markup that each placeholder in `text` stands for."""
    soft_breaks: list[int] = field(default_factory=list)
    """The spaces of `text` that are line breaks in the source."""

    def add_text(self, start: int, end: int) -> None:
        """Characters that mean themselves."""
        for spaces in _SPACES.finditer(self.source, start, end):
            self._copy(start, spaces.start())
            self.add(" ", *spaces.span())
            start = spaces.end()
        self._copy(start, end)

    def _copy(self, start: int, end: int) -> None:
        self.text += self.source[start:end]
        self.starts.extend(range(start, end))
        self.ends.extend(range(start + 1, end + 1))

    def add(self, meaning: str, start: int, end: int) -> None:
        """A stretch that means something else, such as an escape."""
        self.text += meaning
        self.starts += [start] * len(meaning)
        self.ends += [end] * len(meaning)

    def add_soft_break(self, start: int, end: int) -> None:
        self.soft_breaks.append(len(self.text))
        self.add(" ", start, end)

    def hide(self, start: int, end: int) -> None:
        """Markup that a sentence holds and that no model may touch."""
        names = (f"{{{number}}}" for number in count(len(self.hidden)))
        name = next(name for name in names if name not in self.source and name not in self.hidden)
        self.hidden[name] = self.source[start:end]
        self.add(name, start, end)

    def add_mark(self, first: int, opener: slice, closer: slice, *, is_name: bool) -> None:
        """Markup around all that was added since `text` had the length `first`."""
        inside = self.text[first:]
        if any(map(str.isalnum, re.sub(r"\{\d+\}", "", inside))):
            # Space just inside the markup counts as part of it.
            start, end = len(self.text) - len(inside.lstrip()), first + len(inside.rstrip())
            opener = slice(opener.start, self.starts[start] if start > first else opener.stop)
            closer = slice(self.starts[end] if end < len(self.text) else closer.start, closer.stop)
            self.marks.append(Mark(start, end, opener, closer, is_name))
            return
        # With no words in it, as around a badge, the whole of it is opaque.
        self.text = self.text[:first]
        del self.starts[first:], self.ends[first:]
        self.soft_breaks = [index for index in self.soft_breaks if index < first]
        self.hide(opener.start, closer.stop)

    def spelling(self, index: int) -> str:
        return self.source[self.starts[index] : self.ends[index]]
