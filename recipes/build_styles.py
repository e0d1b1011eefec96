"""Rebuild the built-in styles: python recipes/build_styles.py --data DIR

Words are learnt only from training files whose licences let their statistics be shipped. The
dev files give only the figures that are printed, to check the rates below by.
"""

import argparse
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import style_words
from style_evidence import Evidence, Pair, folded_words, gather

from resay.core.text_file import read_lines
from resay.styles.counts import Pile, count_texts
from resay.styles.style import BUILT_IN_FOLDER, Style
from resay.text.detokenize import detokenize
from resay.text.phrases import find_avoided

RATES = {"polite": 0.65, "formal": 0.25, "simple": 0.45, "casual": 0.75}
THRESHOLD = 0.5

PARADETOX = "ParaDetox (Logacheva et al. 2022), CC0"
TONE = "Tone pairs of kuutsav/llm-toys, written by GPT-3.5, Apache-2.0"
FORMALITY = "Formality scores (Pavlick and Tetreault 2016; Lahiri 2015), CC BY 3.0"
MSCOCO = "MSCOCO captions (Lin et al. 2014; Chen et al. 2015), CC BY 4.0"
PLAIN = "Simple words and phrases of plainlanguage.gov (PLAIN, US GSA), CC0"
SIMPLIFY = (
    "OneStopEnglish (Vajjala and Lucic 2018), CC BY-SA 4.0",
    "Wikipedia and Simple Wikipedia, aligned by Kauchak (2013) and Laban et al. (2023), CC BY-SA",
    "This list is shared under CC BY-SA 4.0",
)
CREDITS = {
    "polite": (PARADETOX, TONE, FORMALITY, MSCOCO, *SIMPLIFY),
    "formal": (PARADETOX, TONE, FORMALITY, MSCOCO, *SIMPLIFY),
    "simple": (PLAIN, TONE, FORMALITY, *SIMPLIFY),
    "casual": (PLAIN, TONE, FORMALITY, *SIMPLIFY),
}
ORIGINAL, PARAPHRASE, CASUAL, PROFESSIONAL = range(4)  # The tone corpus's columns.


@dataclass
class Corpora:
    detoxified: Evidence
    formalised: Evidence
    loosened: Evidence
    simplified: list[Evidence]
    rude_sources: list[set[str]]
    informal: Pile
    standard: Pile
    neutral: Pile
    """Standard prose with captions, which name everyday things such as a trash can."""
    guide: dict[str, str]
    """Wordy phrases, with their plain forms."""


def read_rows(file: Path) -> list[list[str]]:
    return [line.rstrip("\r\n").split("\t") for line in read_lines(file) if line.strip()]


def read_pairs(file: Path) -> list[Pair]:
    return [(source, references) for source, *references in read_rows(file)]


def tone_pairs(file: Path, source: int, target: int) -> list[Pair]:
    return [(row[source], [row[target]]) for row in read_rows(file)]


def read_corpora(data: Path) -> Corpora:
    tone, rude = data / "tone/train.tsv", read_pairs(data / "paradetox/train.tsv")
    hard = [read_pairs(data / f"simplify/{name}.tsv") for name in ("onestop", "sew", "swipe")]
    scored = [(text, float(score)) for text, score, _ in read_rows(data / "formality/scored.tsv")]
    standard = count_texts(
        [
            *(source for pairs in hard for source, _ in pairs),
            *(text for text, score in scored if score >= 0.5),
            *(row[PROFESSIONAL] for row in read_rows(tone)),
        ]
    )
    neutral = Pile(standard.uses.copy(), standard.capitals.copy(), standard.total)
    for row in read_rows(data / "mscoco/train.tsv"):
        neutral.add(" ".join(row))
    informal = [
        *(source for source, _ in rude),
        *(text for text, score in scored if score <= -1),
        *(row[CASUAL] for row in read_rows(tone)),
    ]
    guide = read_rows(data / "plainlanguage/simple_words.tsv")
    return Corpora(
        detoxified=gather(rude),
        formalised=gather(tone_pairs(tone, CASUAL, PROFESSIONAL)),
        loosened=gather(tone_pairs(tone, PROFESSIONAL, CASUAL)),
        simplified=[gather(pairs) for pairs in hard],
        rude_sources=[set(folded_words(source)) for source, _ in rude],
        informal=count_texts(informal),
        standard=standard,
        neutral=neutral,
        guide={phrase: plain for phrases, plain in guide for phrase in phrases.split(", ")},
    )


def build_styles(corpora: Corpora, rates: dict[str, float]) -> list[Style]:
    standard, loosened = corpora.standard, corpora.loosened
    simplified = sum(corpora.simplified, Evidence())
    edited = corpora.detoxified + corpora.formalised
    rude = style_words.rude_words(
        corpora.detoxified, corpora.rude_sources, corpora.neutral, rates["polite"]
    )
    informal = style_words.contractions(corpora.informal)
    informal |= style_words.chat_words(edited, corpora.informal, standard, rates["formal"])
    informal |= style_words.colloquial_words(corpora.formalised, corpora.informal, standard)
    hard = style_words.wordy_phrases(corpora.guide, simplified + loosened, standard)
    hard |= style_words.hard_words([*corpora.simplified, loosened], standard, rates["simple"])
    stiff = style_words.stiff_words(loosened, simplified, standard, rates["casual"])
    facts = style_words.hidden_facts(corpora.guide)
    lists = {
        "polite": scores(rude, corpora.detoxified),
        "formal": scores(informal | rude, edited),
        "simple": scores(hard - facts, simplified),
        "casual": scores((stiff | hard) - facts, loosened + simplified),
    }
    return [
        Style(name, found, THRESHOLD, tag=name, strict=name == "polite", credits=CREDITS[name])
        for name, found in lists.items()
    ] + [Style("shorter", threshold=THRESHOLD, tag="shorter")]


def scores(words: Iterable[str], pairs: Evidence) -> dict[str, float]:
    """The smoothed log-ratio of uses before and after editing, raised to the threshold."""

    def score(word: str) -> float:
        return math.log((pairs.dropped[word] + pairs.kept[word] + 1) / (pairs.kept[word] + 1))

    return {word: max(THRESHOLD, round(score(word), 2)) for word in words}


def dev_pairs(data: Path) -> dict[str, list[Pair]]:
    return {
        "polite": read_pairs(data / "paradetox/dev.tsv"),
        "formal": tone_pairs(data / "tone/dev.tsv", CASUAL, PROFESSIONAL),
        "simple": read_pairs(data / "asset/dev.tsv"),
        "casual": tone_pairs(data / "tone/dev.tsv", PROFESSIONAL, CASUAL),
    }


def describe(style: Style, dev: Sequence[Pair]) -> str:
    flagged, agreements = 0, []
    for source, references in dev:
        bans = style.words_to_ban(detokenize(source))
        flagged += bool(bans)
        for ban in bans:
            lacking = [not find_avoided(detokenize(text), [ban]) for text in references]
            agreements.append(sum(lacking) / len(lacking))
    return (
        f"{style.name}: {len(style.banned)} entries; {flagged / len(dev):.1%} of dev sources get a "
        f"ban; references lack {sum(agreements) / max(1, len(agreements)):.1%} of the banned words"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, type=Path, metavar="DIR", help="the corpora")
    parser.add_argument("--out", type=Path, default=BUILT_IN_FOLDER, metavar="DIR")
    args = parser.parse_args()
    dev = dev_pairs(args.data)
    args.out.mkdir(parents=True, exist_ok=True)
    for style in build_styles(read_corpora(args.data), RATES):
        (args.out / f"{style.name}.toml").write_text(style.to_toml(), encoding="utf-8")
        if style.name in dev:
            print(describe(style, dev[style.name]))


if __name__ == "__main__":
    main()
