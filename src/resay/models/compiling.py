"""Numba's compiler, with a disk cache whose faults only cost time."""

from collections.abc import Callable
from contextlib import suppress
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import caching

Loop = TypeVar("Loop", bound=Callable[..., Any])

# Sums may be reordered, so that they can be vectorised. Infinities keep their meaning.
_LIBERTIES = {"reassoc", "contract", "arcp", "nsz"}
_FAULTS = (OSError, EOFError, UnpicklingError)
_FunctionCache: Any = caching.FunctionCache


class _ForgivingCache(_FunctionCache):  # type: ignore[misc]
    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except _FAULTS:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with suppress(*_FAULTS):
            super().save_overload(*arguments)


def compiled(loop: Loop) -> Loop:
    """`loop` as machine code, made at its first call. It checks no bounds, and frees the GIL."""
    dispatcher: Any = njit(fastmath=_LIBERTIES, error_model="numpy", nogil=True)(loop)
    with suppress(RuntimeError):  # No folder can be written.
        dispatcher._cache = _ForgivingCache(loop)  # As `cache=True` does with Numba's own class.
    return cast(Loop, dispatcher)
