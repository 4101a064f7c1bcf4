"""`detect --ray` on real Ray nodes, all on loopback."""

import json
import sys
import time
from contextlib import suppress

import psutil
import pytest

from eventspot.serving.ray_session import NO_ACCELERATORS, private_nodes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="several nodes need Linux")


@pytest.fixture
def start(tiny_model, tmp_path):
    processes = []

    def start(count, *arguments):
        records = ({"id": n, "text": "甲公司宣布收购乙公司全部股权。"} for n in range(count))
        (tmp_path / "in.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
        command = [sys.executable, "-m", "eventspot", "detect", "in.jsonl", "-o", "out.jsonl"]
        processes.append(psutil.Popen([*command, "--model", tiny_model, *arguments], cwd=tmp_path))
        return processes[-1]

    yield start
    for process in processes:
        if process.poll() is None:
            process.terminate()
            process.wait()


def wait_for(process, condition):
    while not (found := condition()):
        assert process.poll() is None, "the job ended too soon"
        time.sleep(0.02)
    return found


def detecting(parent):
    with suppress(psutil.Error):
        return [p for p in parent.children(recursive=True) if "_detect" in " ".join(p.cmdline())]


def assert_whole(output, count):
    records = [json.loads(line) for line in output.read_bytes().splitlines()]
    assert [record["id"] for record in records] == list(range(count))
    assert all(record["events"][0]["text"] == "收购" for record in records)


def test_killing_a_worker_and_then_a_node_loses_and_repeats_no_record(start, tmp_path):
    with private_nodes():
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "object_store_memory": 200_000_000, **NO_ACCELERATORS}
        cluster = Cluster(True, head_node_args=node | {"include_dashboard": False})
        try:
            second = cluster.add_node(**node)
            job = start(100_000, "--ray", cluster.address)
            raylet = psutil.Process(second.all_processes["raylet"][0].process.pid)
            wait_for(job, (tmp_path / "out.jsonl.partial/checkpoint.json").exists)
            wait_for(job, lambda: detecting(raylet))[0].kill()
            wait_for(job, lambda: detecting(psutil.Process()))
            cluster.remove_node(second, allow_graceful=False)
            assert job.wait(120) == 0
        finally:
            cluster.shutdown()
    assert_whole(tmp_path / "out.jsonl", 100_000)


def test_a_local_ray_keeps_to_loopback_and_leaves_nothing_running(start, tmp_path):
    job = start(5_000, "--ray", "--threads", "1")
    [worker, *_] = wait_for(job, lambda: detecting(job))
    assert worker.environ()["RAY_USAGE_STATS_ENABLED"] == "0"
    family = [job, *job.children(recursive=True)]
    sockets = [c for c in psutil.net_connections() if c.pid in {p.pid for p in family}]
    assert {c.laddr.ip.removeprefix("::ffff:") for c in sockets} == {"127.0.0.1"}
    assert job.wait(120) == 0
    assert_whole(tmp_path / "out.jsonl", 5_000)
    assert not [p for p in psutil.wait_procs(family[1:], 10)[1] if p.status() != "zombie"]
