import pytest

from eventspot.training.threads import pytorch_threads


@pytest.fixture(autouse=True)
def _one_thread():
    with pytorch_threads(1):
        yield
