"""Search, check, and search again for the sentences that still lack good rewrites."""

from collections.abc import Callable, Sequence
from itertools import count

from resay.core.result import Candidate
from resay.core.step_model import Source, StepModel
from resay.pipeline import checks, ranking
from resay.pipeline.alternatives import confidence_in_alternatives
from resay.pipeline.attempts import Attempt, job_for, plan, wishes_of
from resay.pipeline.entailment import Entailment
from resay.pipeline.facts import fact_words
from resay.pipeline.meaning import least_meaning, meanings
from resay.pipeline.task import Accepted, Draft, Task
from resay.search.decoding import Job, Output, search
from resay.styles.change import words_to_change
from resay.text.words import change, plain_words


class Rewriter:
    """Tasks in, candidates out: all that the rest of the pipeline knows of models."""

    def __init__(self, model: StepModel, entailment: Callable[[], Entailment]) -> None:
        self._model, self._entailment = model, entailment

    def fill(self, tasks: Sequence[Task]) -> None:
        """Leave each task's rewrites in its `accepted`, best first, or its `faults`."""
        plans = {task: plan(task, self._model) for task in tasks}
        tried: set[tuple[Task, object]] = set()
        for turn in count():
            due = {t: p[turn] for t, p in plans.items() if turn < len(p) and not _is_content(t)}
            if not due:
                return
            self._choose_bans({t: a for t, a in due.items() if a.automatic_bans})
            jobs = []
            for task, attempt in due.items():
                wishes = tuple(wishes_of(task, attempt))
                if (key := (task, (attempt.tag, attempt.wide, wishes))) not in tried:
                    tried.add(key)
                    jobs += [(task, job) for job in self._jobs(task, attempt, turn)]
            drafts: dict[Task, list[Draft]] = {task: [] for task in due}
            found = search(self._model, [job for _, job in jobs])
            for (task, _), outputs in zip(jobs, found, strict=True):
                drafts[task] += _sift(task, outputs, wishes_of(task, due[task]))
            self._check(drafts)

    def _jobs(self, task: Task, attempt: Attempt, turn: int) -> list[Job]:
        draws = task.request.n if self._model.has_latent else 1
        seeds = (task.request.seed + 1000 * (turn * draws + draw) for draw in range(draws))
        return [job_for(task, attempt, self._model, seed) for seed in seeds]

    def _choose_bans(self, due: dict[Task, Attempt]) -> None:
        tasks = [task for task in due if task.automatic_bans is None]
        sources = [Source(task.text, due[task].tag, task.request.seed) for task in tasks]
        for task, confidence in zip(
            tasks, confidence_in_alternatives(self._model, sources), strict=True
        ):
            held = plain_words(" ".join([*task.masked.keep, *task.labels]))
            protected = fact_words(task.text).union(held)
            task.automatic_bans = words_to_change(
                task.text, confidence, task.request.change, protected
            )

    def _check(self, drafts: dict[Task, list[Draft]]) -> None:
        """Ask the entailment model about the most promising drafts, and only while they matter."""
        for task, waiting in drafts.items():
            waiting.sort(key=lambda draft: -ranking.promise(task, draft))
            while waiting and not task.request.check:
                _accept(task, waiting.pop(0), None)
        while batch := [(t, w.pop(0)) for t, w in drafts.items() if w and _could_place(t, w[0])]:
            for (task, draft), meaning in zip(
                batch, meanings(self._entailment(), batch), strict=True
            ):
                if meaning >= least_meaning(task):
                    _accept(task, draft, meaning)
                else:
                    task.faults["meaning_changed", "said more, less or something else"] += 1


def _sift(task: Task, outputs: Sequence[Output], wishes: dict[str, str]) -> list[Draft]:
    drafts = []
    for output in outputs:
        written = " ".join(output.text.split())
        if not output.ended or written in task.seen:
            continue
        task.seen.add(written)
        restored = task.restore(written)
        fault = checks.broken_promise(task, written, restored)
        if task.request.check:
            fault = fault or checks.too_close(task, written) or checks.unfaithful(task, written)
        if fault:
            task.faults[fault] += 1
        else:
            drafts.append(Draft(written, restored, output.log_prob / len(output.tokens), wishes))
    return drafts


def _accept(task: Task, draft: Draft, meaning: float | None) -> None:
    shown = None if meaning is None else round(meaning, 2)
    candidate = Candidate(draft.restored, shown, round(change(task.source, draft.restored), 2))
    accepted = Accepted(draft, candidate, ranking.merit(task, draft, meaning))
    task.accepted = ranking.distinct([*task.accepted, accepted])[: task.request.n]


def _could_place(task: Task, draft: Draft) -> bool:
    """The check can only lower a draft's merit, so one that promises too little is not checked."""
    if len(task.accepted) < task.request.n:
        return True
    return ranking.promise(task, draft) > task.accepted[-1].merit + ranking.CLOSE_ENOUGH


def _is_content(task: Task) -> bool:
    return len(task.accepted) >= task.request.n and ranking.is_good(task, task.accepted[0])
