"""Joining a Ray cluster, or starting a local one that keeps to itself."""

import logging
import os
import secrets
import socket
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest import mock

from eventspot.document import EventspotError, InputError, MissingExtraError
from eventspot.runtime.parallel import thread_count

LOCAL = "local"
_CONNECT_SECONDS = 10
# Ray reads these as it is imported, and its processes inherit them.
_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_USAGE_DISABLED": "1",
    # Or a thread that outlives the session would start a Ray of its own, with Ray's defaults.
    "RAY_ENABLE_AUTO_CONNECT": "0",
}
# Whatever its name says, this keeps Ray on loopback on every system. Without it, Ray swaps even an
# explicit 127.0.0.1 for the machine's public address.
_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
# Ray asks a cloud's metadata service about any accelerator that it finds, unless told the count.
NO_ACCELERATORS: dict[str, Any] = {"num_gpus": 0, "resources": {"TPU": 0}}


@contextmanager
def session(address: str, threads: int | None) -> Iterator[None]:
    """Ray is connected inside the block, and `sys.stdout` leads nowhere."""
    if not all(map(find_spec, ("ray", "pandas", "pyarrow"))):
        raise MissingExtraError("--ray", "ray")
    options: dict[str, Any] = {}
    with ExitStack() as stack:
        if address == LOCAL:
            stack.enter_context(private_nodes())
            options = {"num_cpus": thread_count(threads), "include_dashboard": False}
            options |= NO_ACCELERATORS
        else:
            is_loopback = address != "auto" and _reach(address) in ("127.0.0.1", "::1")
            settings = _ALWAYS | (_LOOPBACK if is_loopback else {})
            stack.enter_context(mock.patch.dict(os.environ, settings))
        stack.enter_context(_quiet())
        import ray

        stack.callback(ray.shutdown)
        try:
            ray.init(address, logging_level=logging.CRITICAL, log_to_driver=False, **options)
        except Exception as error:
            action = "start Ray" if address == LOCAL else f"join the Ray cluster at {address}"
            advice = "" if address == LOCAL else " Run this on one of the cluster's machines."
            raise EventspotError(f"cannot {action}: {gist(error)}{advice}") from None
        yield


@contextmanager
def private_nodes() -> Iterator[None]:
    """Nodes that start inside the block listen on loopback, want a token, and call nobody."""
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    with mock.patch.dict(os.environ, _ALWAYS | _LOOPBACK | token):
        os.environ.pop("RAY_ADDRESS", None)
        from ray._private.node import Node

        def start_nothing(node: Any, **options: Any) -> None:
            node._webui_url = ""

        # Even with the dashboard and usage reporting off, Ray starts this server, whose one task is
        # then to ask three clouds' metadata services where it runs. No setting prevents that.
        with mock.patch.object(Node, "start_api_server", start_nothing):
            yield


def gist(error: Exception) -> str:
    """Ray's errors hold whole tracebacks, which end with the cause."""
    cause = getattr(error, "cause", None) or error
    lines = str(cause).strip().splitlines() or [type(cause).__name__]
    return lines[-1 if "Traceback" in str(cause) else 0].strip().rstrip(".") + "."


def _reach(address: str) -> str:
    """The address's IP number. Ray itself would try a wrong address for many minutes."""
    host, _, port = address.rpartition(":")
    if "://" in address or not (host and port.isdecimal() and int(port) < 2**16):
        raise InputError(
            f"--ray takes auto or the head's HOST:PORT, such as 10.0.0.5:6379, not {address!r}."
        )
    try:
        with socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS) as head:
            return head.getpeername()[0]
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"no Ray cluster answers at {address} ({error}). Check it with `ray status`."
        ) from None


@contextmanager
def _quiet() -> Iterator[None]:
    """Ray prints some news, such as a worker's death, to standard output. Its logs keep it all."""
    with (
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        warnings.catch_warnings(action="ignore"),
    ):
        import ray.data  # noqa: F401

        for handler in logging.getLogger("ray.data").handlers:
            if handler.name == "console":
                handler.setLevel(logging.CRITICAL)
        yield
