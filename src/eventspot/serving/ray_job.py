"""Detection on Ray Data: one task cuts the input, the cluster detects, and the caller writes.

Only the caller's machine needs the files and the model. The work is done by tasks that keep their
detector, not by actors: a task is tried again on any machine, while an actor whose machine has gone
waits for a free core, and holds up all the output after its own.
"""

import functools
import pickle
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING, Any

from eventspot.document import EventspotError, InputError
from eventspot.runtime.job import Bookmark
from eventspot.serving.ray_pieces import Corpus, cut
from eventspot.serving.ray_session import gist, session
from eventspot.serving.ray_worker import ModelFiles, Order, Result, detect_piece, load_files

if TYPE_CHECKING:
    from eventspot.runtime.detector import Detector

# Ray's default is to try for ever, even a piece that kills every worker it meets.
_RETRIES = 10
# Of pieces and results that wait in Ray's object store. Ray Data sets an eighth of it aside for
# running tasks, and starts a task only if two of its results would fit there.
_BUFFER_BYTES_PER_WORKER = 64_000_000


def run(
    address: str,
    corpus: Corpus,
    bookmark: Bookmark,
    model: ModelFiles,
    order: Order,
    threads: int | None,
) -> Generator[Result, None, None]:
    """The results of the pieces after the bookmark, in order. Closing this ends the session."""
    with session(address, threads):
        try:
            yield from in_sequence(_results(corpus, bookmark, model, order, threads), bookmark.done)
        except EventspotError:
            raise
        except Exception as error:
            raise EventspotError(
                f"the job failed on Ray: {gist(error)} Every machine needs this version of "
                "eventspot[ray]. Ray's logs say more: see /tmp/ray/session_latest/logs."
            ) from None


def in_sequence(results: Iterator[Result], first: int) -> Iterator[Result]:
    """Makes sure that no piece is lost or repeated, whatever befell the cluster."""
    for number, result in enumerate(results, first):
        if result.number != number:
            raise EventspotError(f"Ray gave piece {result.number} in place of piece {number}.")
        yield result
        if result.is_last:
            return
    raise EventspotError("Ray ended the job before its last piece.")


def _results(
    corpus: Corpus, bookmark: Bookmark, model: ModelFiles, order: Order, threads: int | None
) -> Iterator[Result]:
    import ray.data

    workers = threads or int(ray.cluster_resources().get("CPU", 0))
    if not workers:
        raise InputError("the cluster has no CPUs. If it grows on demand, ask with --threads N.")
    _configure(ray.data.DataContext.get_current(), workers)
    shared = {"batch_size": None, "batch_format": "pyarrow", "max_retries": _RETRIES}
    dataset = (
        ray.data.from_blocks([_block((corpus, bookmark))])
        .map_batches(
            _cut,
            # It mostly waits, and a core of its own would be half of a small machine.
            num_cpus=0,
            label_selector={"ray.io/node-id": ray.get_runtime_context().get_node_id()},
            **shared,
        )
        .map_batches(
            _detect,
            fn_args=(ray.put(model), order),
            num_cpus=1,
            compute=ray.data.TaskPoolStrategy(size=threads),
            **shared,
        )
    )
    for block in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
        yield from _values(block)


def _configure(context: Any, workers: int) -> None:
    import ray.data

    context.enable_progress_bars = False
    context.target_max_block_size = 1  # so that each piece is a block, and a task, of its own
    context.execution_options.preserve_order = True
    context.execution_options.resource_limits = ray.data.ExecutionResources.for_limits(
        object_store_memory=workers * _BUFFER_BYTES_PER_WORKER
    )


def _cut(block: Any) -> Iterator[Any]:
    [(corpus, bookmark)] = _values(block)
    yield from map(_block, cut(corpus, bookmark))


def _detect(block: Any, model: Any, order: Order) -> Iterator[Any]:
    for piece in _values(block):
        yield _block(detect_piece(piece, _detector(model), order))


@functools.lru_cache(maxsize=1)
def _detector(model: Any) -> "Detector":
    """Once in each worker's process."""
    import ray

    return load_files(ray.get(model))


def _block(value: object) -> Any:
    """Opaque to Ray Data, which would otherwise give users' records a schema of its own."""
    import pyarrow

    return pyarrow.table({"value": pyarrow.array([pickle.dumps(value)], pyarrow.large_binary())})


def _values(block: Any) -> list[Any]:
    return [pickle.loads(value.as_buffer()) for value in block["value"]]
