"""Memory, threads, forks and signals: whatever happens, patterns stay valid."""

import io
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hashlife
from hashlife import Engine, Pattern
from helpers import ROOT, run_python
from oracles import naive, soup
from systems import needs_devices, needs_fork

# Seeds explodes into chaos, so a far generation is work without end.
ENDLESS = {"cells": soup(1), "rule": "B2/S"}


def test_a_tiny_store_collects_in_mid_leap():
    engine = Engine(memory="100K")
    later = engine.load("r-pentomino").advance(1103)
    assert (later.population, later.bounding_box) == (116, (-240, -258, 501, 525))
    assert engine.statistics.collections > 0


def test_running_out_of_memory_loses_nothing():
    engine = Engine(memory="300K")
    acorn = engine.load("acorn")[50]
    chaos = Pattern.from_cells(**ENDLESS, engine=engine)
    noise = np.random.default_rng(1).integers(0, 2, (2000, 2000))
    for too_much in (lambda: chaos[10**6], lambda: Pattern.from_array(noise, engine=engine)):
        with pytest.raises(hashlife.MemoryLimitError, match="--memory"):
            too_much()
        engine._store.check()
        assert set(acorn[50]) == naive(set(hashlife.load("acorn")), 100)
        assert set(chaos) == ENDLESS["cells"]


def test_a_failed_leap_pins_nothing_even_while_its_error_is_held():
    engine = Engine(memory="300K", method="hashlife")
    chaos = Pattern.from_cells(**ENDLESS, engine=engine)
    with pytest.raises(hashlife.MemoryLimitError) as held:
        chaos[10**6]
    engine.collect()
    assert (engine.statistics.nodes, held.type) == (
        chaos._tree.distinct_nodes(),
        hashlife.MemoryLimitError,
    )


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_that_the_system_once_refused_is_asked_for_again():
    script = f"""
import resource, hashlife
chaos = hashlife.Pattern.from_cells(**{ENDLESS}, engine=hashlife.Engine("1G", 1))
chaos[20]
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
before = resource.getrlimit(resource.RLIMIT_AS)
resource.setrlimit(resource.RLIMIT_AS, (used + (1 << 20), before[1]))
try:
    chaos[2000]
except hashlife.MemoryLimitError as error:
    print("system gives less" in str(error))
resource.setrlimit(resource.RLIMIT_AS, before)
print(chaos[2000].generation)
"""
    assert run_python(script) == "True\n2000\n"


@pytest.mark.parametrize(
    "prelude",
    [
        "",
        pytest.param(
            "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 34, 1 << 34))",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="limits addresses"),
        ),
    ],
    ids=["in place", "by moving"],
)
def test_a_growing_table_never_exists_twice(prelude):
    script = f"""
import sys, hashlife
sys.path.append({str(ROOT / "tests")!r})
from systems import peak_memory_bytes
{prelude}
engine = hashlife.Engine("100M", threads=1, method="hashlife")
gun = engine.load("gosper-gun")
before = peak_memory_bytes()
while not engine.statistics.collections:
    gun = gun[10**100]
print(peak_memory_bytes() - before)
"""
    assert 80 << 20 < int(run_python(script)) < 112 << 20


def test_dropped_patterns_leave_nothing_behind():
    engine = Engine()
    later = engine.load("acorn")[5000]
    engine.collect()
    assert engine.statistics.nodes == later._tree.distinct_nodes()
    del later
    engine.collect()
    assert engine.statistics.nodes == 0


def test_repeating_a_leap_computes_nothing():
    gun = Engine().load("gosper-gun")
    gun.advance(1234567)
    work = gun.engine.statistics.results
    gun.advance(1234567)
    assert gun.engine.statistics.results == work > 0


def test_python_threads_share_an_engine_that_keeps_collecting():
    engine = Engine(memory="1M")

    def history(seed, engine):
        pattern = Pattern.from_cells(soup(seed, 48), ["B3/S23", "B36/S23"][seed % 2], engine=engine)
        texts = []
        for _ in range(4):
            pattern = pattern[311].shift(1, 2)
            texts.append(pattern.dumps())
        return texts

    with ThreadPoolExecutor(6) as pool:
        shared = list(pool.map(history, range(12), [engine] * 12))
    assert shared == [history(seed, None) for seed in range(12)]
    assert engine.statistics.collections > 0


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_during_another_threads_leap():
    engine = Engine(threads=2)
    chaos = Pattern.from_cells(**ENDLESS, engine=engine)
    gun = engine.load("gosper-gun")

    def work():
        with pytest.raises(hashlife.TimeLimitError):
            chaos.advance(10**9, time_limit=0.6)

    worker = threading.Thread(target=work)
    worker.start()
    while engine.statistics.results == 0:
        pass
    if (child := os.fork()) == 0:
        signal.alarm(60)
        try:
            os._exit(gun[10**9].population != 166_666_713)
        finally:
            os._exit(2)
    worker.join()
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize(
    "work",
    [
        "chaos.advance(10**9)",
        "gun[10**15].save(open(os.devnull, 'wb'), max_size=10**30)",
        "while True: Engine().loads(text)",
    ],
)
def test_ctrl_c_stops_the_work_and_leaves_the_engine_whole(work):
    script = f"""
import os, signal, threading, warnings
from hashlife import *
warnings.simplefilter("ignore")
gun, chaos = load("gosper-gun"), Pattern.from_cells(**{ENDLESS})
text, expected = gun[10**6].dumps(), chaos.replace(engine=Engine())[300]
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    {work}
except KeyboardInterrupt:
    gun.engine._store.check()
    print(chaos[300] == expected)
"""
    assert run_python(script) == "True\n"


def test_exiting_with_a_daemon_thread_in_mid_leap_is_quiet():
    script = f"""
import threading, time, hashlife
chaos = hashlife.Pattern.from_cells(**{ENDLESS})
threading.Thread(target=chaos.advance, args=[10**9], daemon=True).start()
time.sleep(0.2)
class Slow:
    def __del__(self, now=time.perf_counter):
        began = now()
        while now() < began + 0.3:
            pass
slow = Slow()
print("done")
"""
    assert run_python(script) == "done\n"


def test_a_file_that_calls_back_into_the_engine_is_refused():
    gun = Engine().load("gosper-gun")

    class Meddler:
        def write(self, chunk):
            gun.engine.collect()

    with pytest.raises(hashlife.HashlifeError, match="inside one of its own operations"):
        gun.save(Meddler())
    assert gun[30].population == 41


@pytest.mark.parametrize("settings", [{"memory": 100}, {"memory": "much"}, {"threads": 0}])
def test_bad_settings(settings):
    with pytest.raises(hashlife.ArgumentError):
        Engine(**settings)


def test_an_unknown_vector_path(monkeypatch):
    monkeypatch.setenv("HASHLIFE_VECTOR_PATH", "mmx")
    with pytest.raises(hashlife.ArgumentError, match="portable"):
        Engine()


def test_the_kernel_refuses_what_is_not_its_own():
    kernel = Engine()._store._kernel
    root = hashlife.load("acorn")._tree.root
    for misuse in (
        lambda: kernel.population(root),
        lambda: kernel.children(kernel.empty(4)),
        lambda: kernel.edges(kernel.empty(9)),
        lambda: kernel.read_runs(memoryview(bytes(24)).cast("q")),
    ):
        with pytest.raises(ValueError, match=r"another|leaf|empty|range"):
            misuse()


@needs_devices
@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/a/b", {"a/memory.max": "1048576", "a/b/memory.max": "max", "a/b/cpu.max": "50 100"}),
        ("0::/a", {"a/memory.max": "9999999", "a/memory.high": "1048576", "a/cpu.max": "50 100"}),
        (
            "4:memory:/a\n3:cpu,cpuacct:/a",
            {
                "memory/memory.limit_in_bytes": "1048576",
                "cpu,cpuacct/a/cpu.cfs_quota_us": "100",
                "cpu,cpuacct/a/cpu.cfs_period_us": "100",
            },
        ),
    ],
)
def test_the_defaults_heed_a_container(monkeypatch, membership, files):
    system_files = {f"/sys/fs/cgroup/{name}": text for name, text in files.items()}
    system_files["/proc/self/cgroup"] = membership

    def open_in_container(path, *arguments, **options):
        if os.path.normpath(path) not in system_files:
            raise FileNotFoundError(path)
        return io.StringIO(system_files[os.path.normpath(path)])

    monkeypatch.setattr("hashlife.support.system.cgroups.open", open_in_container, raising=False)
    assert (Engine().memory, Engine().threads) == (512 << 10, 1)
