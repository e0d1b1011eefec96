"""Rebuild the shipped adapters and the critic. Run it again to go on after a stop.

    python recipes/train_adapters.py --data DIR --out runs/adapters

DIR holds tone/train.tsv and paradetox/train.tsv. The results end up in OUT/adapters, which has the
layout of src/resay/adapters.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import train_critic
from adapter_pairs import first_stage, second_stage, write

from resay.backends.shipped import CRITIC, MODELS
from resay.models.folder import ADAPTER_CONFIG, ADAPTER_WEIGHTS, CONFIG

SECOND_STAGE = ["learning_rate=6e-4", "warmup_steps=10"]


def train(model: str, stage: str, out: Path, *settings: str) -> str:
    """Paths are relative to `out`, since a run's folder records them."""
    name = f"{model}-{stage}"
    command = [sys.executable, "-m", "resay", "train", "adapter", "--preset", model, "--out", name]
    command += ["--train", f"{stage}.tsv", "--dev", "dev.tsv", "--set=precision=int8"]
    command += ["--resume"] if (out / name).exists() else []
    subprocess.run([*command, *(f"--set={setting}" for setting in settings)], cwd=out, check=True)
    return name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    first, dev = first_stage(args.data)
    for name, pairs in {"first": first, "second": second_stage(first), "dev": dev}.items():
        write(args.out / f"{name}.tsv", pairs)
    for model in MODELS:
        start = train(model, "first", args.out)
        finished = train(model, "second", args.out, f"init={start}", *SECOND_STAGE)
        (shipped := args.out / "adapters" / model).mkdir(parents=True, exist_ok=True)
        for file in (CONFIG, ADAPTER_CONFIG, ADAPTER_WEIGHTS):
            shutil.copy(args.out / finished / file, shipped)
    train_critic.train(train_critic.examples(), args.out / "adapters" / CRITIC.name)


if __name__ == "__main__":
    main()
