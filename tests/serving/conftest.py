import re
import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def serving(*arguments):
    """A real server process on a free port of loopback, with its address as `url`."""
    command = [sys.executable, "-m", "eventspot", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            addresses = (re.search(r"http://\S+", line) for line in process.stderr)
            process.url = next(filter(None, addresses))[0]
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="session", name="serving")
def serving_fixture():
    return serving
