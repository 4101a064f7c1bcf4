"""Listens on a port, until a signal asks it to finish what it has accepted."""

import errno
import gc
import ipaddress
import os
import signal
import socket
from collections.abc import Sequence

import uvicorn
from starlette.types import ASGIApp

from eventspot.document import InputError
from eventspot.serving.http.app import LOOPBACK_NAMES

_BACKLOG = 2048
_KEEP_ALIVE_SECONDS = 75  # longer than most clients and proxies keep an idle connection


def listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise InputError(f"--host {host!r} is no address, such as 127.0.0.1 or 0.0.0.0.") from None
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    try:
        listener = socket.create_server(address, family=family, backlog=_BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use. Choose another with --port.") from None
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(f"cannot listen on {host}, port {port}: {reason}.") from None
    # Connections inherit this. Without it, a reply's body may wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_private(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def allowed_hosts(listener: socket.socket, host: str, named: Sequence[str]) -> set[str] | None:
    """None for any: other machines may know this one by names that it cannot guess."""
    if not named and not is_private(listener):
        return None
    return {name.lower() for name in (*LOOPBACK_NAMES, listener.getsockname()[0], host, *named)}


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def run(app: ASGIApp, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        access_log=False,  # an address can hold a user's text
        log_level="warning",
        lifespan="off",
        ws="none",
        server_header=False,
        proxy_headers=False,
        backlog=_BACKLOG,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    server = uvicorn.Server(config)
    # uvicorn raises the signal again when it has finished. Handled here, that ends in status 0.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    gc.freeze()  # or every full collection would walk all that the imports made
    server.run([listener])
