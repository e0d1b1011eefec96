"""Time and peak memory of `resay style learn` as its input grows.

    python benchmarks/style_memory.py --data DIR [--sentences 100000 1000000]

DIR holds shakespeare/train.tsv, whose pairs are repeated so that the vocabulary stays the same.
"""

import argparse
import os
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory


def measure(pairs: list[str], sentences: int) -> tuple[float, float]:
    """Processor seconds, and peak megabytes."""
    with TemporaryDirectory() as scratch:
        corpus = Path(scratch, "pairs.tsv")
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(islice(cycle(pairs), sentences // 2))
        learn = ["style", "learn", "--pairs", corpus, "-o", Path(scratch, "style.toml")]
        with subprocess.Popen([sys.executable, "-m", "resay", *learn], stdout=sys.stderr) as child:
            _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit("resay style learn failed")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, peak


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--sentences", nargs="+", type=int, default=[100_000, 1_000_000])
    args = parser.parse_args()
    pairs = (args.data / "shakespeare/train.tsv").read_text("utf-8").splitlines(keepends=True)
    for sentences in args.sentences:
        seconds, peak = measure(pairs, sentences)
        print(f"{sentences:9,} sentences: {seconds:.0f} processor seconds, peak {peak:.0f} MB")


if __name__ == "__main__":
    main()
