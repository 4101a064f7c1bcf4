import pytest

from eventspot.training.learner import pytorch_threads


@pytest.fixture(autouse=True)
def _one_thread():
    with pytorch_threads(1):
        yield
