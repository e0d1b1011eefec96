"""Progress on standard error: a bar on a terminal, and an occasional line elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Protocol

_SECONDS_BETWEEN_LINES = 30


class Advance(Protocol):
    def __call__(self, n: int = 1) -> None: ...


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Advance]:
    if not sys.stderr.isatty():
        yield _in_lines(description, total)
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn() if total else bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda n=1: bar.advance(task, n)


def _in_lines(description: str, total: int | None) -> Advance:
    started = shown = latest = time.monotonic()
    done = 0

    def advance(n: int = 1) -> None:
        nonlocal done, shown, latest
        # Results come a batch at once, so the first of a batch must not set the pace.
        seconds_each = (latest - started) / done if done else None
        done, latest = done + n, time.monotonic()
        if done and latest - shown >= _SECONDS_BETWEEN_LINES:
            shown, line = latest, f"{description}: {done:,}"
            if total:
                line += f" of {total:,}"
            if total and seconds_each is not None:
                line += f", {timedelta(seconds=round(seconds_each * max(0, total - done)))} left"
            print(line, file=sys.stderr)

    return advance
