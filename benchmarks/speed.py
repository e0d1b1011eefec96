"""resay, CTranslate2 and transformers side by side: same weights, prompt, beam and sentences.

Each engine runs in a process of its own, so that its start-up and peak memory are its own.
Run it on a quiet machine. `--outputs DIR` keeps the end-to-end rewrites, to be read or judged.
"""

import argparse
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from speed_engines import BASE, ENGINES, Engine

MINIMAL_SCRIPT = f"""
import sys, torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained({BASE!r}, local_files_only=True)
model = AutoModelForSeq2SeqLM.from_pretrained({BASE!r}, local_files_only=True)
inputs = tokenizer("paraphrase: " + sys.argv[1], return_tensors="pt")
print(tokenizer.decode(model.generate(**inputs, num_beams=4, max_new_tokens=64)[0]))
"""


def read_sentences(data: Path, count: int) -> list[str]:
    lines = (data / "tone" / "train.tsv").read_text("utf-8").splitlines()
    return [line.split("\t")[0] for line in lines if len(line.split("\t")[0]) < 100][:count]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(engine: Engine, texts: list[str], few: int) -> dict[str, object]:
    """Each sentence's ban is its longest word."""
    bans = [[max(re.findall(r"[A-Za-z]+", text), key=len)] for text in texts]
    for text in texts[-6:]:
        engine.rewrite([text], None)
    latency = statistics.mean(seconds(lambda t=t: engine.rewrite([t], None)) for t in texts[:few])
    outputs: list[str] = []
    free = len(texts) / seconds(lambda: outputs.extend(engine.rewrite(texts, None)))
    count = len(texts) if engine.batches_bans else few
    banned = count / seconds(lambda: engine.rewrite(texts[:count], bans[:count]))
    return {
        "free/s": round(free, 2),
        "banned/s": round(banned, 2),
        "latency ms": round(1000 * latency),
        "peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "outputs": outputs,
    }


def compare_engines(args: argparse.Namespace) -> None:
    reference = None
    for name in args.engines:
        command = [sys.executable, __file__, "--data", str(args.data), "--count", str(args.count)]
        subprocess.run([*command, "--prepare", name], check=True, capture_output=True)
        printed = subprocess.run([*command, "--engine", name], check=True, stdout=subprocess.PIPE)
        row = json.loads(printed.stdout)
        outputs = row.pop("outputs")
        reference = reference or outputs
        same = sum(a == b for a, b in zip(outputs, reference, strict=False))
        print(f"{name:22}{row}, {same} of {len(outputs)} outputs as the first engine's", flush=True)


def start_up(text: str) -> None:
    commands = {
        "resay rewrite --model fast": ["-m", "resay", "rewrite", "--model", "fast", text],
        "resay rewrite --model best": ["-m", "resay", "rewrite", "--model", "best", text],
        "minimal transformers script": ["-c", MINIMAL_SCRIPT, text],
    }
    for name, command in commands.items():
        times = [
            seconds(
                lambda c=command: subprocess.run(
                    [sys.executable, *c], capture_output=True, check=True
                )
            )
            for _ in range(3)
        ]
        print(f"{name:30}{min(times):.1f} s to its result", flush=True)


def end_to_end(texts: list[str], folder: Path) -> None:
    """Useful rewrites a second are these rates times the share that a judge finds useful."""
    from speed_engines import chat_rewrites

    from resay import Paraphraser

    def checked(model: str) -> Callable[[list[str]], list[str]]:
        paraphraser = Paraphraser(model).load()
        return lambda texts: [
            result.candidates[0].text if result.candidates else ""
            for result in paraphraser.rewrite_many(texts)
        ]

    for name, load in [("fast", lambda: checked("fast")), ("smollm2", chat_rewrites)]:
        rewrite, outputs = load(), []
        rewrite(texts[-2:])
        rate = len(texts) / seconds(lambda r=rewrite, o=outputs: o.extend(r(texts)))
        rows = [
            json.dumps({"source": source, "candidates": [{"text": text}] if text else []})
            for source, text in zip(texts, outputs, strict=True)
        ]
        (folder / f"{name}.jsonl").write_text("\n".join(rows) + "\n")
        print(f"{name:10}{rate:.2f} sentences a second, in {folder / name}.jsonl", flush=True)


def scaling(texts: list[str]) -> None:
    """One call of the library, without checks, on the texts and then on ten copies of them."""
    from resay import Paraphraser

    rewrite = partial(Paraphraser("fast").rewrite_many, check=False, change="low")
    list(rewrite(texts[-8:]))
    for times in (1, 10):
        took = seconds(lambda t=times: list(rewrite(texts * t)))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"{times * len(texts):6} sentences: {took:.1f} s, peak {peak} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--count", type=int, default=128)
    parser.add_argument("--only", choices=["engines", "start-up", "end-to-end", "scaling"])
    parser.add_argument("--engines", nargs="+", choices=list(ENGINES), default=list(ENGINES))
    parser.add_argument("--outputs", type=Path, metavar="DIR")
    parser.add_argument("--engine", help=argparse.SUPPRESS)
    parser.add_argument("--prepare", help=argparse.SUPPRESS)
    args = parser.parse_args()
    texts = read_sentences(args.data, args.count)
    if args.prepare:
        ENGINES[args.prepare]()
        return
    if args.engine:
        print(json.dumps(measure(ENGINES[args.engine](), texts, few=12)))
        return
    print(f"{len(texts)} sentences, beam 4, {os.cpu_count()} cores")
    if args.only in (None, "engines"):
        compare_engines(args)
    if args.only in (None, "start-up"):
        start_up(texts[0])
    if args.only in (None, "scaling"):
        scaling(texts[:64])
    if args.only in (None, "end-to-end"):
        folder = args.outputs or Path(tempfile.mkdtemp())
        folder.mkdir(parents=True, exist_ok=True)
        end_to_end(texts[:64], folder)


if __name__ == "__main__":
    main()
