"""The rules that tell style words from topic words. No word is chosen or left out by name."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from rapidfuzz.distance import Levenshtein
from style_evidence import Evidence

from resay.core.folding import fold
from resay.styles.counts import Pile
from resay.styles.learning import carries_facts, is_significant, log_ratio
from resay.text.inflection import lemmas, phrase_forms, word_forms
from resay.text.names import is_common_word
from resay.text.words import FUNCTION_WORDS, plain_words

_CONTRACTION = re.compile(r"(i|[a-z]{2,})(n't|'(?:m|re|ve|ll|d|s))")
_POINTING = ("this", "your")  # A phrase that starts so names a thing.


def is_eligible(word: str, *piles: Pile) -> bool:
    """Not a name, number, negation or modal, nor a word of grammar in any spelling."""
    parts = plain_words(word)
    is_grammar = all(part in FUNCTION_WORDS for part in parts)
    is_fact = any(carries_facts(part, *piles) for part in (word, *parts))
    return word.isascii() and not is_grammar and not is_fact


def rude_words(
    pairs: Evidence, sources: Sequence[set[str]], neutral: Pile, min_drop_rate: float
) -> set[str]:
    """Words that editors remove, that neutral text seldom needs, and that offend on their own.

    Every source is rude, so a word found only beside a ruder one ("holy") is a bystander,
    unless it is common and neutral text all but lacks it.
    """
    rude: set[str] = set()
    unexplained, uses = list(sources), Counter(word for source in sources for word in source)
    for word in sorted(pairs.dropped, key=lambda word: (-pairs.drop_rate(word), word)):
        if pairs.drop_rate(word) < min_drop_rate:
            break
        if _is_everyday(word, pairs, neutral) or len(word) < 2 or not is_eligible(word):
            continue
        if pairs.dropped[word] < 3 and lemmas(word).keys() - {"NOUN"}:
            continue
        rest = [source for source in unexplained if word not in source]
        alone = len(unexplained) - len(rest)
        is_exclusive = pairs.dropped[word] > 6 + 10 * neutral.uses.get(word, 0)
        is_coarse = is_exclusive and pairs.drop_rate(word) >= 0.8
        if is_coarse or alone >= max(2, uses[word] / 3):
            rude.add(word)
            unexplained = rest
    return rude | _other_spellings(rude, pairs, neutral)


def _is_everyday(word: str, pairs: Evidence, neutral: Pile) -> bool:
    return neutral.uses.get(word, 0) > pairs.dropped[word] / 3.5


def _other_spellings(rude: set[str], pairs: Evidence, neutral: Pile) -> set[str]:
    """Inflections, compounds and misspellings, and a * for the words that have many endings."""
    common = [word for word in rude if len(word) >= 4 and pairs.dropped[word] >= 8]
    gone = {w for w in pairs.dropped if pairs.dropped[w] > 2 * pairs.kept[w] and is_eligible(w)}
    found = {word for word in gone if any(_is_spelling(word, base) for base in common)}
    for word in filter(lemmas, rude):
        found |= word_forms(word) if set(lemmas(word)) == {"NOUN"} else word_forms(word) & gone
    found = {word for word in found if not _is_everyday(word, pairs, neutral)}
    for base in common:
        endings = sum(word.startswith(base) for word in found | rude)
        if endings >= 8 and not any(w.startswith(base) and w not in rude for w in neutral.uses):
            found.add(f"{base}*")
    return found


def _is_spelling(word: str, base: str) -> bool:
    if lemmas(word):
        return len(base) >= 5 and word.startswith(base)
    spellings = (word, re.sub(r"(.)\1+", r"\1", word))
    if any(s.startswith(base) or s.removesuffix("s").endswith(base) for s in spellings):
        return True
    return len(base) >= 6 and Levenshtein.distance(word, base) == 1


def contractions(informal: Pile) -> set[str]:
    """With or without the apostrophe. Not possessives: the word must stand for two."""
    found = {
        word
        for word, uses in informal.uses.items()
        if uses >= 3
        and _CONTRACTION.fullmatch(word)
        and len(plain_words(word)) == 2
        and is_common_word(word)
    }
    bare = {word.replace("'", "") for word in found} - FUNCTION_WORDS
    return found | {w for w in bare if len(w) > 3 and not lemmas(w) and w in informal.uses}


def chat_words(pairs: Evidence, informal: Pile, standard: Pile, min_drop_rate: float) -> set[str]:
    """Words outside the dictionary that editors change and that standard prose all but lacks."""
    return {
        word
        for word, count in pairs.dropped.items()
        if count >= 3
        and pairs.drop_rate(word) >= min_drop_rate
        and not lemmas(word)
        and _marks(word, informal, standard)
    }


def colloquial_words(pairs: Evidence, informal: Pile, standard: Pile) -> set[str]:
    """Words of the dictionary need stronger evidence, as they may be the topic."""
    return {
        word
        for word, count in pairs.dropped.items()
        if count >= 3
        and pairs.drop_rate(word) >= 0.75
        and standard.uses.get(word, 0) <= min(2 * count, 15)
        and _marks(word, informal, standard)
    }


def _marks(word: str, informal: Pile, standard: Pile) -> bool:
    return (
        len(word) > 1
        and log_ratio(word, informal, standard) >= 1.2
        and is_significant(word, informal, standard)
        and is_eligible(word, standard)
    )


def hard_words(corpora: Sequence[Evidence], prose: Pile, min_replace_rate: float) -> set[str]:
    """Long words that the editors of several corpora swap for others. Nouns are often topics."""
    pooled = sum(corpora, Evidence())
    return {
        word
        for word, count in pooled.replaced.items()
        if count >= 4
        and pooled.replace_rate(word) >= min_replace_rate
        and sum(corpus.replace_rate(word) >= min_replace_rate for corpus in corpora) >= 2
        and _is_long_word(word, prose)
        and not any("NOUN" in lemmas(base) for bases in lemmas(word).values() for base in bases)
    }


def stiff_words(
    pairs: Evidence, simplified: Evidence, prose: Pile, min_drop_rate: float
) -> set[str]:
    """Long words that casual rewrites lack, unless simplifiers show them to be plain enough."""
    return {
        word
        for word, count in pairs.dropped.items()
        if count >= 4
        and pairs.drop_rate(word) >= min_drop_rate
        and _is_long_word(word, prose)
        and not _is_plain(word, simplified)
        and ("NOUN" not in lemmas(word) or simplified.replace_rate(word) >= 0.35)
    }


def wordy_phrases(guide: Iterable[str], pairs: Evidence, prose: Pile) -> set[str]:
    """A style guide's entries, less those that the corpora show to have an everyday sense."""
    found = set()
    for entry in map(fold, guide):
        parts = entry.split()
        if not all(part.isalpha() for part in parts) or any(map(carries_facts, parts)):
            continue
        if len(parts) > 1:
            if not set(parts) <= FUNCTION_WORDS and parts[0] not in _POINTING:
                found.add(entry)
        elif _is_long_word(entry, prose, known=False) and not _is_plain(entry, pairs):
            if set(lemmas(entry)) == {"VERB"}:
                found |= {form for form in word_forms(entry) if not _is_plain(form, pairs)}
            elif "NOUN" not in lemmas(entry) or pairs.replace_rate(entry) >= 0.5:
                found.add(entry)
    return found


def hidden_facts(guide: Mapping[str, str]) -> set[str]:
    """Entries whose plain form is a negation or a modal: "failed to", "require"."""
    entries = [fold(e) for e, plain in guide.items() if any(map(carries_facts, plain_words(plain)))]
    return {form for entry in entries for form in phrase_forms(entry)}


def _is_long_word(word: str, prose: Pile, known: bool = True) -> bool:
    return len(word) >= 6 and (bool(lemmas(word)) or not known) and is_eligible(word, prose)


def _is_plain(word: str, pairs: Evidence) -> bool:
    return pairs.kept[word] >= 3 and pairs.replace_rate(word) < 0.3
