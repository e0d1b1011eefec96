"""When a run ends, and its learning rate on the way."""

import math
from dataclasses import dataclass

from resay.training.run_folder import Position
from resay.training.settings import Settings

# With `epochs = 0`, a run is planned for whichever is more: a tiny corpus needs many epochs.
_USUAL_EPOCHS, _FEWEST_STEPS = 30, 5000


def plan_steps(epochs: float, steps_per_epoch: int) -> int:
    if epochs:
        return math.ceil(epochs * steps_per_epoch)
    return max(_USUAL_EPOCHS * steps_per_epoch, _FEWEST_STEPS)


@dataclass(frozen=True)
class Limits:
    """Both count from the start of the run, across resumptions."""

    max_steps: int | None = None
    max_minutes: float | None = None


@dataclass(frozen=True)
class Schedule:
    settings: Settings
    planned_steps: int
    limits: Limits

    def done(self, position: Position) -> float:
        """The share of the way to the nearest end."""
        steps = min(self.planned_steps, self.limits.max_steps or self.planned_steps)
        return max(position.step / steps, self._time_used(position))

    def rate(self, position: Position) -> float:
        """A linear rise, then a linear fall to the last epoch's end or the last minute.

        `max_steps` is a pause and not a plan: a run that goes past it later must get the weights
        of an unbroken one. So the rate ignores it, and with it the clock.
        """
        rise = min(1.0, (position.step + 1) / max(1, self.settings.warmup_steps))
        used = position.step / self.planned_steps
        if self.limits.max_steps is None:
            used = max(used, self._time_used(position))
        fall = max(0.0, 1 - used) if self.settings.decay else 1.0
        return self.settings.learning_rate * min(rise, fall)

    def _time_used(self, position: Position) -> float:
        minutes = self.limits.max_minutes
        return position.seconds / (60 * minutes) if minutes else 0.0
