"""How every kernel is compiled."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Ints = NDArray[np.int32]
Indexes = NDArray[np.int64]  # as PyTorch and ONNX want them

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Announcer(event.Listener):
    """Says once why the run pauses. A kernel that comes from the cache raises no such event."""

    said, can_keep = False, True

    def on_start(self, compiling: Any) -> None:
        if not self.said and compiling.data["dispatcher"].__module__.startswith("eventspot."):
            self.said = True
            when = (
                "the first time."
                if self.can_keep
                else "on every run, until NUMBA_CACHE_DIR names a folder that can be written."
            )
            logging.getLogger("eventspot").info(
                f"Compiling for this CPU, which takes a few seconds {when}"
            )

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())


def kernel(function: _Function) -> _Function:
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath={"contract", "reassoc"})(
        function
    )
    try:
        compiled.enable_caching()
    except RuntimeError:  # no writable folder anywhere, so each process compiles for itself
        _Announcer.can_keep = False
    return compiled
