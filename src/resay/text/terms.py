"""The nouns of a sentence, guessed from a dictionary and each word's neighbours.

Nouns name what a sentence is about, so swapping one ("client" to "customer") is the commonest way
for a fluent rewrite to be wrong. A wrong guess here only makes resay a little bolder or shyer.
"""

from functools import lru_cache

from resay.text.inflection import lemmas
from resay.text.words import FUNCTION_WORDS, plain_words, word_set

_BEFORE_NOUN = word_set(
    """a an the this these those each every any some no another my your his her its our their
    of in on at for from by with without about into per via between"""
)


@lru_cache(maxsize=4096)
def nouns(text: str) -> frozenset[str]:
    found = set()
    sentence = plain_words(text)
    in_noun_phrase = False
    for word, following in zip(sentence, [*sentence[1:], "the"], strict=False):
        if word in FUNCTION_WORDS or not word.isalpha():
            in_noun_phrase = word in _BEFORE_NOUN or word[0].isdigit()
            continue
        parts = set(lemmas(word)) or {"NOUN"}
        describes = "ADJ" in parts and following not in FUNCTION_WORDS
        if parts == {"NOUN"} or ("NOUN" in parts and in_noun_phrase and not describes):
            found.add(word)
        # After a noun, a word in -s is more likely its verb.
        verb_follows = word in found and following.endswith("s") and "VERB" in lemmas(following)
        in_noun_phrase = (in_noun_phrase or word in found) and not verb_follows
        in_noun_phrase &= not (word in found and word.endswith("s"))
    return frozenset(found)
