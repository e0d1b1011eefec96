"""A request to train: check it, build its objective, and hand it to the loop."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch

from resay.formats.corpus import Example
from resay.training.errors import TrainingError, missing_extra
from resay.training.learner import seed_torch
from resay.training.loop import Event, Loop
from resay.training.objective import Objective
from resay.training.preset import default_preset, make_settings, read_preset
from resay.training.run_folder import Recipe, RunFolder
from resay.training.schedule import Limits
from resay.training.settings import AdapterSettings, Settings
from resay.training.workers import join_workers

# The settings that a resumed run may change.
_ADJUSTABLE = frozenset(
    {"epochs", "learning_rate", "shards", "dev_steps", "log_steps", "checkpoint_minutes"}
)


@dataclass(frozen=True)
class Job:
    """The arguments of `resay train`. On resuming, what is left out is as it was."""

    architecture: str
    train: Sequence[Example]
    dev: Sequence[Example]
    out: Path
    preset: str | None = None
    overrides: Sequence[str] = ()
    seed: int | None = None
    limits: Limits = Limits()  # noqa: RUF009
    resume: bool = False
    device: str | None = None


def train(job: Job, interrupted: Callable[[], bool] = lambda: False) -> Iterator[Event]:
    """Do the job while yielding its news. A true `interrupted()` checkpoints and stops."""
    for name, examples in (("training", job.train), ("dev", job.dev)):
        if not any(example.references for example in examples):
            raise TrainingError(f"the {name} corpus holds no pairs; give sources with paraphrases")
    folder = RunFolder(job.out)
    with join_workers(job.device) as workers:
        earlier = folder.read_recipe(resume=job.resume) if workers.leads else None
        recipe, settings = _plan(job, workers.gather(earlier)[0])
        seed_torch(recipe.seed)
        objective = _objective(job, settings, workers.device)
        with folder.locked() if workers.leads else nullcontext():
            if workers.leads:
                folder.read_recipe(resume=job.resume)  # Another run may have begun meanwhile.
            loop = Loop(objective, settings, recipe, job.limits, folder, workers)
            yield from loop.run(interrupted)


def _plan(job: Job, earlier: Recipe | None) -> tuple[Recipe, Settings]:
    if earlier and earlier.architecture != job.architecture:
        raise _differs(job, "architecture", earlier.architecture)
    if earlier and job.preset is None:
        preset, values = earlier.preset, earlier.settings
    else:
        preset = job.preset or default_preset(job.architecture)
        values = read_preset(job.architecture, preset)
    settings = make_settings(job.architecture, values, job.overrides)
    seed = job.seed if job.seed is not None else earlier.seed if earlier else 0
    recipe = Recipe(job.architecture, Path(preset).name, seed, asdict(settings), _digest(job))
    if earlier is None:
        return recipe, settings
    if recipe.corpus != earlier.corpus:
        raise TrainingError(
            f"the run in {job.out} had other pairs; resume with the same --train and --dev"
        )
    if seed != earlier.seed:
        raise _differs(job, "seed", earlier.seed)
    for name, value in earlier.settings.items():
        if name not in _ADJUSTABLE and recipe.settings.get(name) != value:
            raise _differs(job, name, value)
    return replace(recipe, preset=earlier.preset), settings


def _differs(job: Job, name: str, value: object) -> TrainingError:
    return TrainingError(
        f"the run in {job.out} has {name} {value!r}; resume with that, or give another --out"
    )


def _digest(job: Job) -> str:
    digest = hashlib.sha256()
    for example in (*job.train, *job.dev):
        digest.update(json.dumps([example.source, example.references, example.tag]).encode())
    return digest.hexdigest()


def _objective(job: Job, settings: Settings, device: torch.device) -> Objective:
    assert isinstance(settings, AdapterSettings)
    try:
        from resay.training.adapter import AdapterObjective
    except ModuleNotFoundError as error:
        raise missing_extra(error.name) from None
    return AdapterObjective(settings, job.train, job.dev, device)
