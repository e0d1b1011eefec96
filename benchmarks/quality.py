"""The shipped models' figures, through the whole pipeline.

    python benchmarks/quality.py --data DIR --out OUT everyday variety simple tone polite

Each part leaves its results in OUT, as `resay rewrite --json` prints them, to be read and judged.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from statistics import mean

from resay import Paraphraser, Result
from resay.metrics.scoring import score_outputs
from resay.styles.style import load_style
from resay.text.detokenize import detokenize


class Quality:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args, self._paraphraser = args, Paraphraser(args.model)

    def everyday(self) -> str:
        results = self._rewrite("everyday", self._everyday())
        return f"{_share(bool(r.candidates) for r in results)} answered"

    def variety(self) -> str:
        results = self._rewrite("variety", self._everyday()[::2], n=5)
        return f"{_share(len(r.candidates) >= 3 for r in results)} have three rewrites or more"

    def simple(self) -> str:
        rows = self._rows(f"asset/{self._args.split}.tsv")
        sources, references = [row[0] for row in rows], [row[1:] for row in rows]
        results = self._rewrite("simple", sources, style="simple")
        scores = score_outputs(sources, references, list(map(_text, results)), metrics=["sari"])
        rounded = {name: round(score, 2) for name, score in scores.items()}
        return f"{rounded}, {_share(bool(r.candidates) for r in results)} answered"

    def tone(self) -> str:
        """An unanswered sentence has not moved."""
        columns = zip(*self._rows(f"tone/{self._args.split}.tsv"), strict=True)
        sources, _, casual, formal = map(list, columns)
        scorer, lines = _formality_scorer(self._args.data), []
        for style, sign, references in (("formal", 1, formal), ("casual", -1, casual)):
            outputs = list(map(_text, self._rewrite(style, sources, style=style)))
            own, theirs = (
                _share(sign * (scorer.predict(texts) - scorer.predict(sources)) > 0)
                for texts in (outputs, references)
            )
            lines.append(f"{style} moves {own} the right way (the references: {theirs})")
        return "; ".join(lines)

    def polite(self) -> str:
        """A source word offends, for this measure, if the style bans it."""
        rows = self._rows(f"paradetox/{self._args.split}.tsv")
        results = self._rewrite("polite", [detokenize(row[0]) for row in rows], style="polite")
        answered = [result for result in results if result.candidates]
        rude = sum(bool(load_style("polite").words_to_ban(_text(r))) for r in answered)
        return f"{_share(bool(r.candidates) for r in results)} answered, {rude} with a listed word"

    def _everyday(self) -> list[str]:
        files = sorted((self._args.data / "everyday").glob("*.txt"))
        return [line for file in files for line in file.read_text("utf-8").splitlines()]

    def _rows(self, name: str) -> list[list[str]]:
        lines = (self._args.data / name).read_text("utf-8").splitlines()
        return [line.split("\t") for line in lines[: self._args.count]]

    def _rewrite(self, name: str, texts: list[str], **options: object) -> list[Result]:
        results = list(self._paraphraser.rewrite_many(texts, **options))
        self._args.out.mkdir(parents=True, exist_ok=True)
        file = self._args.out / f"{Path(self._args.model).name}.{name}.jsonl"
        file.write_text("".join(json.dumps(result.to_dict()) + "\n" for result in results))
        print(f"  {file}: {dict(Counter(r.reason_code for r in results if r.reason_code))}")
        return results


def _text(result: Result) -> str:
    return result.candidates[0].text if result.candidates else result.source


def _share(flags) -> str:
    flags = [bool(flag) for flag in flags]
    return f"{100 * mean(flags):.1f}% of {len(flags)}"


def _formality_scorer(data: Path):
    """Ridge regression on character n-grams, fitted to Pavlick and Tetreault's human scores."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline

    rows = [
        line.split("\t") for line in (data / "formality/scored.tsv").read_text("utf-8").splitlines()
    ]
    texts = [detokenize(re.sub(r" ' (?=[a-z]{1,2}\b)", "'", row[0])) for row in rows]
    features = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), lowercase=False, min_df=2)
    return make_pipeline(features, Ridge()).fit(texts, [float(row[1]) for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="+", choices=["everyday", "variety", "simple", "tone", "polite"]
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--model", default="best")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--count", type=int, help="only the first rows of a style's test set")
    args = parser.parse_args()
    quality = Quality(args)
    for part in args.parts:
        print(f"{args.model} {part}: {getattr(quality, part)()}", flush=True)


if __name__ == "__main__":
    main()
