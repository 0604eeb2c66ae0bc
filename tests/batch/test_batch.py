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
from hashlife.analysis.batch.cluster import ClusterWorkers
from hashlife.analysis.batch.many import limits_of_each
from hashlife.analysis.batch.parallel import in_processes
from hashlife.analysis.batch.question import Assignment
from hashlife.analysis.batch.workers import EngineLimits
from helpers import AMPLE, COMMAND, command, records
from oracles import soup
from systems import CTRL_C, IS_WINDOWS, KILL, SIGTERM, descendants, press_ctrl_c, started

# The pattern that `folder` saves in each file.
PATTERNS = {"a.rle": "block", "b.mc.gz": "glider", "deeper/c.cells": "diehard", "z.lif": "pulsar"}

# The kind that should be reported for each file of `folder`.
KINDS = {
    "a.rle": "still_life",
    "b.mc.gz": "spaceship",
    "deeper/c.cells": "dies",
    "z.lif": "oscillator",
    "bad.rle": None,
}

# This pattern fills the plane with chaos, so it takes all the time that it is given.
ENDLESS = "x = 4, y = 3, rule = B2/S\n2obo$bo$o2bo!"

NO_LIMITS = EngineLimits(memory=None, threads=None)


@pytest.fixture
def folder(tmp_path):
    """A folder of patterns, with one damaged file and two that should be skipped."""
    (tmp_path / "deeper").mkdir()
    for file, name in PATTERNS.items():
        hashlife.load(name).save(tmp_path / file)
    (tmp_path / "bad.rle").write_text("x = 3, y = 3\n3o$?!")
    (tmp_path / "notes.md").write_text("Not a pattern.")
    (tmp_path / ".hidden.rle").write_text("Nor this.")
    return tmp_path


@pytest.fixture
def endless(tmp_path):
    path = tmp_path / "endless.rle"
    path.write_text(ENDLESS)
    return path


def kinds_by_file(lines, folder):
    """Returns the kind in each line of JSON, by the name of its file within the folder."""
    kinds = {}
    for record in map(json.loads, lines):
        file = Path(os.path.relpath(record["source"], folder)).as_posix()
        assert file not in kinds
        kinds[file] = record.get("kind")
    return kinds


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_bad_file_does_not_stop_a_folder(folder, jobs):
    done = command("identify", folder, "--jobs", jobs, "--json", status=1)
    lines = done.stdout.splitlines()
    assert kinds_by_file(lines, folder) == KINDS
    [error] = [record["error"] for record in map(json.loads, lines) if "error" in record]
    assert "bad.rle" in error
    assert done.stderr == f"Error: {error}\n"


def test_wildcards_need_no_shell(folder):
    hashlife.load("toad").save(folder / "[1].mc")
    found = records("identify", "?.rle", "*.mc*", "[1].*", "*.none", cwd=folder, status=1)
    sources = [record["source"] for record in found]
    assert sources == ["a.rle", "[1].mc", "b.mc.gz", "[1].mc", "*.none"]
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
    path = tmp_path / "later.rle"
    hashlife.load("diehard").advance(100).save(path)
    [outcome] = identify_many(path, jobs=jobs)
    assert outcome.identity.settles_at == 130
    [outcome] = identify_many([path], jobs=jobs, to=50)
    assert outcome.error.startswith(f"{path}: generation 50 is already past")
    [outcome] = identify_many(["block"], jobs=jobs, rule="B3/S")
    assert outcome.identity.kind == "dies"


def test_a_text_file_in_a_folder_is_a_pattern_or_is_passed_over(tmp_path):
    (tmp_path / "README.txt").write_text("My soups\n--------\nAll are from March.\n")
    assert "holds no file" in command("identify", tmp_path, status=1).stderr
    (tmp_path / "mine.TXT").write_text("010\n001\n111\n")
    done = command("identify", tmp_path, "--json")
    assert json.loads(done.stdout)["name"] == "glider"
    assert done.stderr.startswith(f"Warning: passed over {tmp_path / 'README.txt'}, line 3")


def test_a_folder_without_patterns_is_reported(tmp_path):
    [outcome] = identify_many([tmp_path])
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


def test_jobs_share_out_the_machine():
    engine = hashlife.Engine(memory="64M", threads=4)
    assert limits_of_each(engine, jobs=2) == EngineLimits(memory=32 * 2**20, threads=2)
    assert limits_of_each(engine, jobs=8) == EngineLimits(memory=8 * 2**20, threads=1)


def test_a_process_has_only_its_share_of_memory():
    def identity(memory, jobs):
        chaos = hashlife.loads(ENDLESS)
        [outcome] = identify_many(chaos, memory=memory, jobs=jobs, threads=1, time_limit=AMPLE)
        return outcome.identity

    in_one_of_two = identity("256K", jobs=2)
    assert "memory" in in_one_of_two.note
    assert in_one_of_two == identity("128K", jobs=1)
    assert in_one_of_two != identity("256K", jobs=1)


# The tasks of the next two tests are local functions, which reach another process by value. What
# each returns takes the place of an identity.


def test_processes_work_at_the_same_time_with_the_limits_given(tmp_path):
    def wait_for_the_others(limits):
        (tmp_path / str(os.getpid())).touch()
        for _ in range(6000):
            if len(os.listdir(tmp_path)) == 3:
                return limits
            time.sleep(0.01)
        return "the others never came"

    limits = EngineLimits(memory=2**20, threads=2)

    def assign(name):
        yield Assignment(name, wait_for_the_others)

    outcomes = in_processes(iter("abc"), assign, processes=3, limits=limits)
    assert [outcome.identity for outcome in outcomes] == [limits, limits, limits]


def test_only_the_pattern_that_kills_its_process_fails():
    def harmless(limits):
        return 1

    def fatal(limits):
        psutil.Process().kill()

    def assign(name):
        yield Assignment(name, fatal if name == "fatal" else harmless)

    names = [f"harmless {number}" for number in range(11)]
    names.insert(1, "fatal")
    outcomes = list(in_processes(iter(names), assign, processes=2, limits=NO_LIMITS))
    assert sorted(each.source for each in outcomes) == sorted(names)
    [failed] = [outcome for outcome in outcomes if outcome.identity != 1]
    assert failed.source == "fatal"
    assert "killed" in failed.error


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import hashlife\n"
        "print('begun')\n"
        "[outcome] = hashlife.analysis.identify_many(['toad'], jobs=2)\n"
        "print(outcome.identity.kind)\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert done.stdout == "begun\noscillator\n"
    assert done.stderr == ""


def test_the_processes_import_nothing_from_the_working_folder(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit('A script that makes soups.')")
    done = command("identify", "block", "toad", "-j", 2, cwd=tmp_path)
    assert done.stdout.count("proved") == 2
    assert done.stderr == ""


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
    path = tmp_path / "faulty.rle"
    path.write_text(text)
    [outcome] = identify_many([path], **options)
    assert outcome.error.count("faulty.rle") == 1


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(("stop", "status"), [CTRL_C, SIGTERM, KILL])
def test_no_process_outlives_the_command(endless, stop, status):
    message = {130: "Interrupted.\n", 143: "Terminated.\n"}.get(status, "")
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
def test_ctrl_c_while_the_processes_start(endless, delay):
    with started(*COMMAND, "identify", endless, endless, "-j", 4, "--time-limit", "1h") as process:
        # The first two children are resource trackers, so the third is the first worker.
        while len(descendants(process)) < 3:
            assert process.poll() is None
        time.sleep(delay)
        press_ctrl_c(process)
        if IS_WINDOWS:  # There, Ctrl-C is not heard while the processes are being created.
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


@pytest.mark.parametrize("is_listening", [False, True], ids=["closed", "silent"])
def test_a_scheduler_that_does_not_answer(is_listening):
    pytest.importorskip("distributed")
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if is_listening:
            port.listen()
        address = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        with pytest.raises(hashlife.HashlifeError, match=r"cannot reach .* `dask scheduler`"):
            ClusterWorkers(address, NO_LIMITS, timeout_seconds=0.2)


def test_a_malformed_address_of_a_scheduler():
    pytest.importorskip("distributed")
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        address = f"pigeon://127.0.0.1:{port.getsockname()[1]}"
        with pytest.raises(hashlife.HashlifeError, match=r"cannot reach .* `dask scheduler`"):
            list(identify_many(["block"], scheduler=address))


@pytest.fixture
def cluster(tmp_path_factory, monkeypatch):
    """A scheduler's address and the processes of its two workers, which run in an empty folder."""
    pytest.importorskip("distributed")
    # If a dead worker's connection is not closed, the scheduler waits this long for it.
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL", "20s")
    home = tmp_path_factory.mktemp("cluster")
    scheduler_file = home / "scheduler.json"

    def start_dask(role, *options):
        local_only = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        line = [sys.executable, "-P", "-m", "dask", role, "--scheduler-file", scheduler_file]
        line += [*local_only, *options]
        return started(*line, cwd=home, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def start_worker(name):
        options = ["--name", name, "--nthreads", 1, "--no-nanny", "--local-directory", home]
        return start_dask("worker", *options)

    def has_written_its_file():
        return scheduler_file.exists() and scheduler_file.read_text().endswith("}")

    with (
        start_dask("scheduler", "--port", 0) as scheduler,
        start_worker(0) as first,
        start_worker(1) as second,
    ):
        while not has_written_its_file():
            assert scheduler.poll() is None
            time.sleep(0.05)
        yield json.loads(scheduler_file.read_text())["address"], [first, second]


def number_of_a_busy_worker(client):
    """Returns the number of a worker that has a task, or 0 if none has."""
    for address, tasks in client.processing().items():
        if tasks:
            return int(client.scheduler_info()["workers"][address]["name"])
    return 0


def test_a_cluster_survives_losing_a_worker(cluster, folder):
    import distributed

    address, workers = cluster
    (folder / "endless.rle").write_text(ENDLESS)
    arguments = ("identify", ".", "--scheduler", address, "--time-limit", 2, "--json")
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        with started(*COMMAND, *arguments, cwd=folder) as process:
            # When most of the quick patterns are done, a worker is busy with the endless one.
            lines = [process.stdout.readline() for _ in range(len(KINDS) - 1)]
            workers[number_of_a_busy_worker(client)].kill()
            lines += process.stdout.readlines()
            assert process.wait() == 1
            assert "Traceback" not in process.stderr.read()
    kinds = kinds_by_file(lines, ".")
    assert kinds.pop("endless.rle") in ("grows", "unknown")
    assert kinds == KINDS


def test_a_search_of_soups_loses_none_with_a_worker(cluster):
    address, workers = cluster

    def kill_one(found):
        if found.soups > 100:
            workers[0].kill()

    found = SoupSearch("c_", scheduler=address).run(4000, progress=kill_one)
    assert workers[0].poll() is not None
    assert found == SoupSearch("c_").run(4000)

    # The worker that is left takes batches of the user's own patterns too.
    soups = [f"soup:c_{number}" for number in range(100)]
    outcomes = {each.source: each for each in identify_many(soups, scheduler=address)}
    assert [outcomes[name] for name in soups] == list(identify_many(soups))


@pytest.mark.parametrize("jobs", [1, 2])
def test_patterns_are_taken_as_well_as_names(jobs):
    glider = hashlife.load("glider").shift(10**30, 0)
    outcomes = {each.identity.kind: each for each in identify_many([glider, "block"], jobs=jobs)}
    assert outcomes["spaceship"].source is glider
    assert outcomes["spaceship"].as_dict()["source"] == "Glider"
    assert outcomes["still_life"].source == "block"
    [outcome] = identify_many(glider, rule="B3/S")
    assert outcome.identity.kind == "dies"
