"""Short stand-ins for what a model must not touch or cannot spell."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import regex

from resay.core.folding import is_word_char
from resay.text.literals import Span, literal_spans, merge_spans
from resay.text.phrases import occurrences

STAND_IN = regex.compile(r"(?<![\p{L}\p{N}])X\d+(?![\p{L}\p{N}])")
_UNUSUAL = regex.compile(r"[^\sA-Za-z0-9.,;:!?'\"()’…-]+")

CanSpell = Callable[[str], bool]


@dataclass(frozen=True)
class Masked:
    """A sentence and its kept phrases as the model sees them, and the way back."""

    source: str
    text: str
    keep: dict[str, str]
    """From each kept phrase as the model must write it, to the phrase as the user gave it."""
    literals: dict[str, str]
    """From each stand-in to what it stands for."""

    def restore(self, rewrite: str) -> str:
        rewrite = self._typeset(rewrite)
        for written, given in self.keep.items():
            if not STAND_IN.search(written) and written != given:
                rewrite = rewrite.replace(self._typeset(written), given)
        return STAND_IN.sub(lambda match: self.literals.get(match[0], match[0]), rewrite)

    def _typeset(self, text: str) -> str:
        if "’" in self.source and "'" not in self.source:
            text = regex.sub(r"(?<=\w)'", "’", text)
        return text.replace("...", "…") if "…" in self.source else text


def mask(source: str, can_spell: CanSpell, keep: Sequence[str] = ()) -> Masked:
    spans = _opaque_spans(source, can_spell)
    plain_keep, absent = [], []
    for phrase in keep:
        places = occurrences(source, phrase)
        touching = [(a, b) for a, b in places if any(a < end and start < b for start, end in spans)]
        if touching:  # It travels inside a stand-in.
            spans = merge_spans([*spans, *touching])
        elif not places and _opaque_spans(phrase, can_spell):
            absent.append(phrase)
        else:
            plain_keep.append(phrase)
    originals = [source[start:end] for start, end in spans] + absent
    literals = {f"X{number}": original for number, original in enumerate(originals, start=1)}
    stand_ins = list(literals)
    text = _replace(source, spans, stand_ins[: len(spans)])
    written = {_plain(phrase): phrase for phrase in plain_keep}
    # A phrase may have vanished into a stand-in that grew around another phrase.
    written = {w: p for w, p in written.items() if occurrences(text, w) or p not in source}
    written.update(zip(stand_ins[len(spans) :], absent, strict=True))
    return Masked(source, text, written, literals)


def mask_pair(source: str, target: str, can_spell: CanSpell) -> tuple[str, str] | None:
    """A training pair with the same stand-ins on both sides, or None if its literals differ."""
    masked = mask(source, can_spell)
    spans = _opaque_spans(target, can_spell)
    originals = [target[start:end] for start, end in spans]
    if Counter(originals) != Counter(masked.literals.values()):
        return None
    unused = dict(masked.literals)
    stand_ins = []
    for original in originals:
        stand_ins.append(next(name for name, value in unused.items() if value == original))
        del unused[stand_ins[-1]]
    return masked.text, _replace(target, spans, stand_ins)


def _opaque_spans(text: str, can_spell: CanSpell) -> list[Span]:
    spans = literal_spans(text) + [match.span() for match in STAND_IN.finditer(text)]
    spans += [match.span() for match in _UNUSUAL.finditer(text) if not can_spell(match[0])]
    return merge_spans(_whole_words(text, span) for span in spans)


def _whole_words(text: str, span: Span) -> Span:
    """The span grown over adjoining letters, so that its stand-in is a word of its own."""
    start, end = span
    while start > 0 and is_word_char(text[start - 1]):
        start -= 1
    while end < len(text) and is_word_char(text[end]):
        end += 1
    return start, end


def _replace(text: str, spans: Sequence[Span], stand_ins: Sequence[str]) -> str:
    for (start, end), stand_in in reversed(list(zip(spans, stand_ins, strict=True))):
        text = text[:start] + stand_in + text[end:]
    return _plain(text)


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").replace("…", "...").split())
