"""What can go wrong in a training run."""

from resay.core.errors import ResayError


class TrainingError(ResayError):
    """A run cannot start or go on: a wrong setting, a used folder, a loss that is not a number."""


def missing_extra(package: str | None) -> TrainingError:
    return TrainingError(
        f'training needs {package}; run `pip install ".[train]"` in the resay checkout'
    )
