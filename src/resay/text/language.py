"""Telling text that is not English, which the models would translate or garble."""

from resay.text.lexicon import zipf
from resay.text.words import plain_words

_COMMON_ZIPF = 4.2
_SURELY_ENGLISH = 0.75  # This share of common words.
_NEVER_FOREIGN_BELOW = 2  # Words of a Latin script: too few to tell.


def foreign_language(prose: str) -> str | None:
    """The name of the text's language, unless that is English or cannot be told."""
    found = [word for word in plain_words(prose) if not any(map(str.isdigit, word))]
    common = sum(zipf(word) >= _COMMON_ZIPF and word.isascii() for word in found)
    if common >= _SURELY_ENGLISH * len(found):
        return None
    if len(found) < _NEVER_FOREIGN_BELOW and prose.isascii():
        return None
    return _best_other_language(prose, found)


def _best_other_language(prose: str, found: list[str]) -> str | None:
    import py3langid
    from babel import Locale
    from wordfreq import available_languages, zipf_frequency

    code = py3langid.classify(prose)[0]
    if code == "en":
        return None
    # The classifier guesses wildly on short jargon, so the words must bear it out.
    english_share = sum(zipf(word) > 0 and word.isascii() for word in found) / len(found)
    if english_share > 0.5:
        if code not in available_languages("small") or code in ("zh", "ja", "ko"):
            return None
        there = sum(zipf_frequency(word, code, "small") for word in found)
        if there <= sum(map(zipf, found)):
            return None
    return str(Locale("en").languages.get(code, code))
