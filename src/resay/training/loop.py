"""The one training loop: learn, log, score on dev, checkpoint."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from resay.training.batches import Batches
from resay.training.errors import TrainingError
from resay.training.learner import Learner
from resay.training.objective import Evaluation, Objective
from resay.training.plot import plot_log
from resay.training.run_folder import Position, Recipe, RunFolder
from resay.training.schedule import Limits, Schedule, plan_steps
from resay.training.settings import Settings
from resay.training.workers import Workers

# A dev score, the folder that keeps its best model, and whether more is better.
_KEPT = (("bleu4", "best-bleu", 1), ("meteor", "best-meteor", 1), ("ter", "best-ter", -1))


@dataclass(frozen=True)
class Progress:
    """The means of the terms since the report before."""

    step: int
    terms: dict[str, float]
    pairs_per_second: float
    done: float
    seconds_left: float


Event = str | Progress | Evaluation


class Loop:
    def __init__(
        self,
        objective: Objective,
        settings: Settings,
        recipe: Recipe,
        limits: Limits,
        folder: RunFolder,
        workers: Workers,
    ) -> None:
        self._objective, self._settings, self._recipe = objective, settings, recipe
        self._folder, self._workers = folder, workers
        self._learner = Learner(objective, settings, workers, recipe.seed)
        self._batches = Batches(
            objective.pairs,
            settings.batch_tokens,
            settings.batch_pairs,
            objective.length_band,
            recipe.seed,
        )
        planned_steps = plan_steps(settings.epochs, self._batches.per_epoch)
        self._schedule = Schedule(settings, planned_steps, limits)
        self._title = f"{recipe.architecture}, preset {recipe.preset}"
        self._position = Position()
        self._saved = self._reported = (0, 0, 0.0)
        self._terms: list[dict[str, float]] = []

    def run(self, interrupted: Callable[[], bool]) -> Iterator[Event]:
        """Train to the nearest limit, or until `interrupted()`. Only the leader yields."""
        self._begin()
        position, settings, leads = self._position, self._settings, self._workers.leads
        if leads:
            yield self._describe()
        batches = self._batches.from_step(position.step)
        started = time.monotonic() - position.seconds
        finished, stopped = self._schedule.done(position) >= 1, False
        while not (finished or stopped):
            batch, rate = next(batches), self._schedule.rate(position)
            try:
                self._terms.append(self._learner.learn(batch, position.step, rate))
            except FloatingPointError:
                raise self._diverged() from None
            position.step += 1
            position.pairs += len(batch)
            # Every process goes by the leader's clock, so that all take the same steps.
            views = self._workers.gather((time.monotonic() - started, interrupted()))
            position.seconds, stopped = views[0][0], any(stop for _, stop in views)
            finished = self._schedule.done(position) >= 1
            if not leads:
                self._terms.clear()
                continue
            if finished or stopped or position.step % settings.log_steps == 0:
                yield self._report(rate)
            scored = finished or position.step % settings.dev_steps == 0
            if scored:
                yield self._evaluate()
            overdue = position.seconds - self._saved[2] >= 60 * settings.checkpoint_minutes
            if scored or stopped or overdue:
                self._save()
            if scored or stopped:
                plot_log(self._folder.read_log(), self._title, self._folder.path / "plot.png")
        if leads:
            yield self._conclude()

    def _begin(self) -> None:
        leads = self._workers.leads
        checkpoint = self._workers.gather(self._folder.read_checkpoint() if leads else None)[0]
        if checkpoint:
            self._learner.restore(checkpoint[0])
            self._position = checkpoint[1]
        self._reported = self._mark()
        if leads:
            self._folder.write_recipe(self._recipe)
            self._folder.rewind_log(self._position.step)
            self._save()  # A crash may have come between the checkpoint and the model.

    def _describe(self) -> str:
        step = self._position.step
        return (
            f"{self._title}: training {self._learner.size:,} weights on {self._workers.device}, "
            f"from {self._objective.origin}; {len(self._objective.pairs):,} pairs, "
            f"{self._batches.per_epoch:,} steps an epoch, {self._schedule.planned_steps:,} planned"
        ) + (f"; resuming after step {step:,}" if step else "")

    def _conclude(self) -> str:
        step = self._position.step
        ended = step >= self._schedule.planned_steps
        more = "--resume and a higher --set epochs=N" if ended else "--resume, raising any limit,"
        return f"{self._title}: step {step:,} is in {self._folder.path}; {more} goes on from it"

    def _mark(self) -> tuple[int, int, float]:
        return self._position.step, self._position.pairs, self._position.seconds

    def _report(self, rate: float) -> Progress:
        position, (_, pairs, seconds) = self._position, self._reported
        names = dict.fromkeys(name for step in self._terms for name in step)
        terms = {name: fmean(step[name] for step in self._terms if name in step) for name in names}
        speed = (position.pairs - pairs) / max(position.seconds - seconds, 1e-9)
        self._terms, self._reported = [], self._mark()
        self._log(train=terms, learning_rate=rate, pairs_per_second=round(speed, 2))
        done = min(1.0, self._schedule.done(position))
        return Progress(position.step, terms, speed, done, position.seconds * (1 - done) / done)

    def _evaluate(self) -> Evaluation:
        if not self._learner.is_finite():
            raise self._diverged()
        evaluation = self._objective.evaluate()
        if not math.isfinite(evaluation.scores["loss"]):
            raise self._diverged()
        self._log(dev=evaluation.scores, samples=evaluation.samples)
        best = self._position.best
        for name, subfolder, sign in _KEPT:
            score = evaluation.scores.get(name)
            if score is not None and (name not in best or sign * score > sign * best[name]):
                best[name] = score
                self._export(subfolder)
        return evaluation

    def _log(self, **values: Any) -> None:
        step, pairs, seconds = self._mark()
        where = {"step": step, "pairs": pairs, "seconds": round(seconds, 2)}
        self._folder.log({"preset": self._recipe.preset, **where, **values})

    def _save(self) -> None:
        if not self._learner.is_finite():
            raise self._diverged()
        self._folder.write_checkpoint(self._learner.state(), self._position)
        self._saved = self._mark()
        self._export("")

    def _export(self, subfolder: str) -> None:
        recipe = self._recipe
        origin = {"preset": recipe.preset, "seed": recipe.seed, "step": self._position.step}
        self._objective.export(self._folder.path / subfolder, origin)

    def _diverged(self) -> TrainingError:
        return TrainingError(
            f"the loss is not a number after step {self._position.step:,}, and "
            f"{self._folder.path} keeps step {self._saved[0]:,}; lower the rate with "
            "--set learning_rate=..., in a new run or with --resume"
        )
