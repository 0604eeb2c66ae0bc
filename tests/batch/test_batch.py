"""Many patterns at once: in turn, in processes, and on a Dask cluster."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import hashlife
from hashlife.analysis import SoupSearch, identify_many
from hashlife.analysis.batch import many
from helpers import COMMAND, command, records
from oracles import soup
from systems import CTRL_C, IS_WINDOWS, KILL, SIGTERM, descendants, press_ctrl_c, started

KINDS = {
    "a.rle": ("block", "still_life"),
    "b.mc.gz": ("glider", "spaceship"),
    "deeper/c.cells": ("diehard", "dies"),
    "z.lif": ("pulsar", "oscillator"),
}

# It fills the plane with chaos, so it takes all the time that it is given.
ENDLESS = "x = 4, y = 3, rule = B2/S\n2obo$bo$o2bo!"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "deeper").mkdir()
    for file, (name, _) in KINDS.items():
        hashlife.load(name).save(tmp_path / file)
    (tmp_path / "bad.rle").write_text("x = 3, y = 3\n3o$?!")
    (tmp_path / "notes.md").write_text("Not a pattern.")
    (tmp_path / ".hidden.rle").write_text("Nor this.")
    return tmp_path


def kinds(found, folder):
    return {Path(os.path.relpath(r["source"], folder)).as_posix(): r.get("kind") for r in found}


EXPECTED = {file: kind for file, (_, kind) in KINDS.items()} | {"bad.rle": None}


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_bad_file_does_not_stop_a_folder(folder, jobs):
    done = command("identify", folder, "--jobs", jobs, "--json", status=1)
    found = list(map(json.loads, done.stdout.splitlines()))
    assert len(found) == len(EXPECTED)
    assert kinds(found, folder) == EXPECTED
    (error,) = (record["error"] for record in found if "error" in record)
    assert "bad.rle" in error
    assert done.stderr == f"Error: {error}\n"


def test_wildcards_need_no_shell(folder):
    hashlife.load("toad").save(folder / "[1].mc")
    found = records("identify", "?.rle", "*.mc*", "[1].*", "*.none", cwd=folder, status=1)
    assert [r["source"] for r in found] == ["a.rle", "[1].mc", "b.mc.gz", "[1].mc", "*.none"]
    assert "no file" in found[-1]["error"]


def test_names_and_standard_input_reach_the_processes():
    found = records("identify", "-", "xq4_153", "toad", "-j", 2, input="x = 3, y = 1\n3o!")
    periods = {record["source"]: record["period"] for record in found}
    assert periods == {"-": 2, "xq4_153": 4, "toad": 2}


def test_results_for_people():
    first, second = command("identify", "block", "diehard").stdout.split("\n\n")
    assert first.split()[:5] == ["source", "block", "kind", "still", "life"]
    assert "generation 130" in second


@pytest.mark.parametrize("jobs", [1, 2])
def test_options_reach_each_pattern(tmp_path, jobs):
    hashlife.load("diehard").advance(100).save(path := tmp_path / "later.rle")
    (outcome,) = identify_many(path, jobs=jobs)
    assert outcome.identity.settles_at == 130
    (outcome,) = identify_many([path], jobs=jobs, to=50)
    assert outcome.error.startswith(f"{path}: generation 50 is already past")
    (outcome,) = identify_many(["block"], jobs=jobs, rule="B3/S")
    assert outcome.identity.kind == "dies"


def test_a_text_file_in_a_folder_is_a_pattern_or_is_passed_over(tmp_path):
    (tmp_path / "README.txt").write_text("My soups\n--------\nAll are from March.\n")
    assert "holds no file" in command("identify", tmp_path, status=1).stderr
    (tmp_path / "mine.TXT").write_text("010\n001\n111\n")
    done = command("identify", tmp_path, "--json")
    assert json.loads(done.stdout)["name"] == "glider"
    assert done.stderr.startswith(f"Warning: passed over {tmp_path / 'README.txt'}, line 3")


def test_a_folder_without_patterns_is_reported(tmp_path):
    (outcome,) = identify_many([tmp_path])
    assert "holds no file" in outcome.error


@pytest.mark.parametrize(
    "options",
    [
        {"jobs": 0},
        {"jobs": 10**6},
        {"rule": "B9"},
        {"scheduler": ""},
        {"memory": "100K", "jobs": 2},
    ],
)
def test_what_is_wrong_for_all_is_raised(options):
    with pytest.raises(hashlife.HashlifeError):
        list(identify_many(["block", "glider"], **options))


# The stand-ins for `identify` are local functions, which reach another process by value.


def test_processes_share_out_the_machine(monkeypatch):
    def resources(pattern, **options):
        return pattern.engine.memory, pattern.engine.threads

    monkeypatch.setattr(many, "identify", resources)
    (outcome,) = identify_many(["block"], jobs=2, memory="64M", threads=4)
    assert outcome.identity == (32 << 20, 2)


def test_processes_work_at_the_same_time(monkeypatch, tmp_path):
    def meet(pattern, **options):
        (tmp_path / str(os.getpid())).touch()
        for _ in range(6000):
            if len(present := sorted(os.listdir(tmp_path))) == 3:
                return present.index(str(os.getpid()))
            time.sleep(0.01)
        return -1

    monkeypatch.setattr(many, "identify", meet)
    outcomes = identify_many(["block"] * 3, jobs=3)
    assert sorted(outcome.identity for outcome in outcomes) == [0, 1, 2]


def test_only_the_pattern_that_kills_its_process_fails(monkeypatch):
    def fatal_to_gliders(pattern, **options):
        if pattern.population == 5:
            psutil.Process().kill()
        return pattern.population

    monkeypatch.setattr(many, "identify", fatal_to_gliders)
    outcomes = list(identify_many(["block", "glider", *["toad"] * 10], jobs=2))
    assert sorted(outcome.identity or 0 for outcome in outcomes) == [0, 4, *[6] * 10]
    (failed,) = (outcome for outcome in outcomes if outcome.error)
    assert failed.source == "glider"
    assert "killed" in failed.error


def test_a_script_needs_no_main_guard(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import hashlife\n"
        "print('begun')\n"
        "print(*(o.identity.kind for o in hashlife.analysis.identify_many(['toad'], jobs=2)))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("begun\noscillator\n", "")


def test_the_processes_import_nothing_from_the_working_folder(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('A script that makes soups.')")
    done = command("identify", "block", "toad", "-j", 2, cwd=tmp_path)
    assert (done.stdout.count("proved"), done.stderr) == (2, "")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("x = 1, y = 1\n?!", {}),
        ("x = 1, y = 1, rule = B9\no!", {}),
        (f"{10**40}o!", {}),
        ("9" * 30_000 + "bo!", {}),
        ("Words\n" * 300_000 + "o!", {}),
        (hashlife.Pattern.from_cells(soup(1, 700)).dumps(), {"memory": "64K"}),
    ],
    ids=["format", "rule", "runs", "number", "lines", "memory"],
)
def test_an_error_names_its_source_once(tmp_path, text, options):
    (path := tmp_path / "faulty.rle").write_text(text)
    (outcome,) = identify_many([path], **options)
    assert outcome.error.count("faulty.rle") == 1


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(("stop", "status"), [CTRL_C, SIGTERM, KILL])
def test_no_process_outlives_the_command(tmp_path, stop, status):
    message = {130: "Interrupted.\n", 143: "Terminated.\n"}.get(status, "")
    (endless := tmp_path / "endless.rle").write_text(ENDLESS)
    arguments = ("identify", endless, "block", endless, "-j", 2, "--time-limit", "1h", "--json")
    with started(*COMMAND, *arguments) as process:
        assert json.loads(process.stdout.readline())["kind"] == "still_life"
        children = descendants(process)
        stop(process)
        assert process.communicate(timeout=60) == ("", message)
        assert process.returncode == status
        assert len(children) >= 2
        deadline = time.monotonic() + 60
        while any(map(is_running, children)):
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.mark.parametrize("delay", [0, 0.1])
def test_ctrl_c_while_the_processes_start(tmp_path, delay):
    (endless := tmp_path / "endless.rle").write_text(ENDLESS)
    with started(*COMMAND, "identify", endless, endless, "-j", 4, "--time-limit", "1h") as process:
        while len(descendants(process)) < 3:  # The first two are not workers.
            assert process.poll() is None
        time.sleep(delay)
        press_ctrl_c(process)
        if IS_WINDOWS:  # There it is not heard while the processes are being created.
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                press_ctrl_c(process)
        assert process.communicate(timeout=60) == ("", "Interrupted.\n")
        assert process.returncode == 130


def test_a_scheduler_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(hashlife.HashlifeError, match=r"-e .\.\[cluster\]"):
        list(identify_many(["block"], scheduler="tcp://127.0.0.1:1"))


@pytest.mark.parametrize("fault", ["closed", "silent", "malformed"])
def test_an_unreachable_scheduler(monkeypatch, fault):
    pytest.importorskip("distributed")
    monkeypatch.setattr("hashlife.analysis.batch.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if fault == "silent":
            deaf.listen()
        scheme = "pigeon" if fault == "malformed" else "tcp"
        address = f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(hashlife.HashlifeError, match=r"cannot reach .* `dask scheduler`"):
            list(identify_many(["block"], scheduler=address))


@pytest.fixture
def cluster(tmp_path_factory, monkeypatch):
    """A scheduler's address and its two workers, which run in an empty folder."""
    pytest.importorskip("distributed")
    # If a dead worker's connection is not closed, the scheduler waits this long for it.
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL", "20s")
    home = tmp_path_factory.mktemp("cluster")
    card = home / "scheduler.json"
    dask = (sys.executable, "-P", "-m", "dask")
    private = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    private += ("--scheduler-file", card)
    quiet = {"cwd": home, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    worker = (*dask, "worker", *private, "--nthreads", 1, "--no-nanny", "--local-directory", home)
    with (
        started(*dask, "scheduler", *private, "--port", 0, **quiet) as scheduler,
        started(*worker, "--name", 0, **quiet) as first,
        started(*worker, "--name", 1, **quiet) as second,
    ):
        while not (card.exists() and card.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.05)
        yield json.loads(card.read_text())["address"], [first, second]


def test_a_cluster_survives_losing_a_worker(cluster, folder):
    import distributed

    address, workers = cluster
    (folder / "endless.rle").write_text(ENDLESS)
    arguments = ("identify", ".", "--scheduler", address, "--time-limit", 2, "--json")
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        with started(*COMMAND, *arguments, cwd=folder) as process:
            lines = [process.stdout.readline() for _ in range(len(EXPECTED) - 1)]
            busy = [worker for worker, tasks in client.processing().items() if tasks]
            name = client.scheduler_info()["workers"][busy[0]]["name"] if busy else 0
            workers[int(name)].kill()
            lines += process.stdout.readlines()
            assert process.wait() == 1
            assert "Traceback" not in process.stderr.read()
    found = kinds(map(json.loads, lines), ".")
    assert len(lines) == len(found)
    assert found.pop("endless.rle") in ("grows", "unknown")
    assert found == EXPECTED


def test_a_search_of_soups_loses_none_with_a_worker(cluster):
    address, workers = cluster

    def kill_one(found):
        if found.soups > 100:
            workers[0].kill()

    found = SoupSearch("c_", scheduler=address).run(4000, progress=kill_one)
    assert (workers[0].poll() is not None, found) == (True, SoupSearch("c_").run(4000))


@pytest.mark.parametrize("jobs", [1, 2])
def test_patterns_are_taken_as_well_as_names(jobs):
    glider = hashlife.load("glider").shift(10**30, 0)
    found = {each.identity.kind: each for each in identify_many([glider, "block"], jobs=jobs)}
    assert found["spaceship"].source is glider
    assert (found["spaceship"].as_dict()["source"], found["still_life"].source) == (
        "Glider",
        "block",
    )
    [outcome] = identify_many(glider, rule="B3/S")
    assert outcome.identity.kind == "dies"
