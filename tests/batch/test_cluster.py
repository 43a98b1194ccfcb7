"""Real clusters of two worker processes on 127.0.0.1, with toy weights."""

import asyncio
import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import pytest

from spacy_anaphora import resolve_files
from spacy_anaphora.cli import main

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")
psutil = pytest.importorskip("psutil")

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL and a fork server")

FAULTS = str(Path(__file__).with_name("worker_faults.py"))
TEXT = "Ann met Tom. They left."


def write_shards(**texts):
    Path("in").mkdir(exist_ok=True)
    for name, values in texts.items():
        rows = [json.dumps({"id": f"{name}{n}", "text": text}) for n, text in enumerate(values)]
        Path(f"in/{name}.jsonl").write_text("\n".join(rows) + "\n")


def rows(*paths):
    return [json.loads(line) for path in paths for line in Path(path).read_text().splitlines()]


def files(folder):
    return {path.relative_to(folder).as_posix() for path in Path(folder).rglob("*")}


def only(*names):
    state = ".spacy-anaphora"
    return {*names, state, f"{state}/finished", f"{state}/lock"}


def allow_failures(client, n):
    client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", n))


@pytest.fixture(scope="module")
def toy(toy_config):
    return ["--weights", toy_config["weights"], "--encoder", toy_config["encoder"]]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    from spacy_anaphora.batch.shards.connection import local_cluster

    # Forked workers restart at once, where spawned ones import torch again.
    config = {"multiprocessing-method": "forkserver", "preload": [FAULTS]}
    with (
        pytest.MonkeyPatch.context() as patch,
        dask.config.set({f"distributed.worker.{key}": value for key, value in config.items()}),
    ):
        patch.setenv("MODEL_LOADS", str(tmp_path_factory.mktemp("log") / "loads"))
        for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS"):
            patch.delenv(name, raising=False)
        modules = ["distributed", "spacy_anaphora.pipeline.pipes", "spacy_anaphora.encoder.adapted"]
        distributed.utils.get_mp_context().set_forkserver_preload(modules)
        with local_cluster(2) as client:
            yield client
        assert "OMP_NUM_THREADS" not in os.environ


@pytest.fixture
def address(client):
    """For `--scheduler`, which takes its credentials from Dask's config."""
    own = client.security
    tls = {"ca-file": own.tls_ca_file, "client.cert": own.tls_client_cert}
    tls["client.key"] = own.tls_client_key
    with dask.config.set({f"distributed.comm.tls.{key}": value for key, value in tls.items()}):
        yield client.scheduler.address


def test_every_document_comes_out_once_though_a_worker_is_killed(toy, tmp_path):
    # The kill comes after the shard's first batch is written.
    long = [TEXT] * 130 + [f"ONCE {tmp_path / 'killed'}", TEXT]
    write_shards(a=long, b=[TEXT, None, TEXT], c=[TEXT] * 3, d=[TEXT] * 3, e=[TEXT] * 3)
    Path("tmp").mkdir()
    environment = os.environ | {
        "DASK_DISTRIBUTED__WORKER__PRELOAD": repr([FAULTS]),
        "MODEL_LOADS": str(tmp_path / "loads"),
        "TMPDIR": str(tmp_path / "tmp"),
    }
    command = [sys.executable, "-m", "spacy_anaphora", "resolve", "in", "-o", "out", *toy]
    command += ["--workers", "2", "--precision", "fp32"]

    def run():
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        return done.returncode, done.stderr.splitlines()

    cause = "'text' must be a string or a list of turns, not null"
    last = "error: 1 failed: see out/_errors.ndjson"
    assert run() == (
        1,
        [
            f"error: in/b.jsonl, line 2: {cause}",
            "143 resolved, 1 failed; 0 of 5 files were finished before",
            last,
        ],
    )
    written = rows(*sorted(Path("out").glob("*.jsonl")))
    given = rows(*sorted(Path("in").iterdir()))
    assert [row["id"] for row in written] == [row["id"] for row in given if row["text"]]
    assert rows("out/_errors.ndjson") == [{"file": "in/b.jsonl", "line": 2, "cause": cause}]
    assert files("out") == only("_errors.ndjson", *(f"{name}.jsonl" for name in "abcde"))
    assert not [path for path in Path("tmp").rglob("*") if path.is_file()]
    loads = Path("loads").read_text().split()
    assert Path("killed").read_text() in loads
    assert len(loads) == len(set(loads))

    assert run() == (1, ["143 resolved, 1 failed; 5 of 5 files were finished before", last])
    assert Path("loads").read_text().split() == loads


def test_a_local_cluster_is_private_and_shares_the_cores(client):
    processes = [psutil.Process(pid) for pid in (os.getpid(), *client.run(os.getpid).values())]
    listening = [c for p in processes for c in p.net_connections() if c.status == "LISTEN"]
    assert len(processes) == 3
    assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
    http = HTTPConnection("127.0.0.1", client.scheduler_info()["services"]["dashboard"])
    http.request("GET", "/info/main/workers.html")
    assert http.getresponse().status == 404
    http.close()
    share = str(max(1, dask.system.CPU_COUNT // 2))
    assert list(client.run(os.getenv, "OMP_NUM_THREADS").values()) == [share, share]


@pytest.mark.parametrize("protocol", ["tcp", "tls"])
def test_no_port_answers_without_the_runs_credentials(client, protocol):
    workers = client.scheduler_info()["workers"]
    addresses = [client.scheduler.address, *workers, *(w["nanny"] for w in workers.values())]
    assert len(addresses) == 5
    # A stranger can fetch the certificate, and so trust the cluster, but has another key.
    stranger = distributed.Security.temporary()
    stranger.tls_ca_file = client.security.tls_ca_file

    async def ask(address, security):
        arguments = security.get_connection_args("client")
        async with distributed.rpc(address, connection_args=arguments, timeout=0.5) as remote:
            return await remote.identity()

    for address in addresses:
        assert address.startswith("tls://127.0.0.1:")
        assert asyncio.run(ask(address, client.security))["type"]
        security = stranger if protocol == "tls" else distributed.Security()
        with pytest.raises((OSError, distributed.comm.core.FatalCommClosedError)):
            asyncio.run(ask(address.replace("tls", protocol), security))


def test_a_cluster_writes_what_one_process_writes(client, toy, toy_config):
    write_shards(a=[TEXT, "He sat."], b=["It rains.", TEXT])
    summary = resolve_files("in", "out", scheduler=client, **toy_config)
    assert (summary.resolved, summary.failed, summary.error_file) == (4, 0, None)
    assert main(["resolve", "in", "--format", "jsonl", "-o", "plain/", *toy]) == 0
    for name in ("a.jsonl", "b.jsonl"):
        assert Path("out", name).read_text() == Path("plain", name).read_text()
    assert any(row["entities"] for row in rows("out/a.jsonl"))
    assert client.status == "running"


@pytest.mark.parametrize("allowed_failures", [3, 0])
def test_a_shard_that_kills_workers_sinks_no_other(client, address, toy, capsys, allowed_failures):
    # With none allowed, Dask also gives up on the shards that wait on the dying worker.
    allow_failures(client, allowed_failures)
    write_shards(a=[TEXT] * 3 + ["ALWAYS"], **{name: [TEXT] for name in "bcde"})
    command = ["resolve", "in", "-o", "out", "--scheduler", address, *toy]
    assert main(command) == 1
    assert "error: in/a.jsonl: 2 workers died while resolving" in capsys.readouterr().err
    assert [(row["file"], row["line"]) for row in rows("out/_errors.ndjson")] == [
        ("in/a.jsonl", None)
    ]
    assert files("out") == only("_errors.ndjson", *(f"{name}.jsonl" for name in "bcde"))

    write_shards(a=[TEXT])
    assert main(command) == 0
    assert "5 resolved, 0 failed; 4 of 5 files were finished before" in capsys.readouterr().err
    assert files("out") == only(*(f"{name}.jsonl" for name in "abcde"))


def test_a_model_that_cannot_load_is_one_error(address, capsys):
    write_shards(a=[TEXT], b=[TEXT], c=[TEXT])
    assert main(["resolve", "in", "-o", "out", "--scheduler", address, "--weights", "gone"]) == 1
    errors = [line for line in capsys.readouterr().err.splitlines() if line.startswith("error:")]
    assert len(errors) == 1
    assert "'gone' is neither a bundled model" in errors[0]
    assert files("out") == only()


def test_a_worker_without_the_gpu_stops_the_run(client, toy_config):
    write_shards(a=[TEXT], b=[TEXT])
    with pytest.raises(ValueError, match="there is no GPU 99"):
        resolve_files("in", "out", scheduler=client, gpu_id=99, **toy_config)
    assert not list(Path("out").glob("*.jsonl"))


def test_a_model_that_kills_workers_as_it_loads_ends_the_run(client):
    allow_failures(client, 0)
    write_shards(a=[TEXT])
    with pytest.raises(OSError, match="workers keep dying as they load the model"):
        resolve_files("in", "out", scheduler=client, weights="FATAL")


def test_a_local_cluster_that_loses_its_workers_ends_the_run(monkeypatch):
    from spacy_anaphora.batch.shards import connection, dispatch

    @contextmanager
    def deserted(workers):
        with local_cluster(workers) as client:
            client.retire_workers(list(client.nthreads()), close_workers=True)
            yield client

    local_cluster = connection.local_cluster
    monkeypatch.setattr(connection, "local_cluster", deserted)
    monkeypatch.setattr(dispatch, "_RESTART_SECONDS", 0.5)
    write_shards(a=[TEXT])
    with pytest.raises(OSError, match="the workers have stopped"):
        resolve_files("in", "out", workers=1)
    assert files("out") == only()


def test_workers_that_do_not_start_are_one_error(monkeypatch, capsys):
    def fail(**options):
        raise RuntimeError("Nanny failed to start.")

    monkeypatch.setattr("spacy_anaphora.batch.shards.connection.LocalCluster", fail)
    write_shards(a=[TEXT])
    assert main(["resolve", "in", "-o", "out", "--workers", "1"]) == 1
    assert capsys.readouterr().err.startswith("error: the workers did not start (Nanny failed")


def test_a_scheduler_that_does_not_answer(capsys):
    write_shards(a=[TEXT], b=[TEXT])
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["resolve", "in", "-o", "out", "--scheduler", address]) == 1
    assert f"error: cannot reach a Dask scheduler at {address}" in capsys.readouterr().err
