"""However a command ends, what it has computed is kept, and no file is left with less."""

import os
import re
import signal
import sys
import time
import types

import pytest

import hashlife
from hashlife import HashlifeWarning, Run
from helpers import CHAOS, COMMAND, command, records
from systems import (
    CTRL_C,
    SIGHUP,
    SIGTERM,
    needs_devices,
    needs_signals,
    needs_windows,
    started,
)

GUN = hashlife.load("gosper-gun")


@pytest.fixture
def clock(monkeypatch):
    """Stands in for the clock of budgets and checkpoints. It moves only when `now` is changed."""
    clock = types.SimpleNamespace(now=0)
    clock.monotonic = clock.perf_counter = lambda: clock.now
    monkeypatch.setattr("hashlife.support.budget.time", clock)
    monkeypatch.setattr("hashlife.running.checkpoint.time", clock)
    return clock


def kept_in(message, folder):
    return hashlife.load(folder / re.search(r"is kept in (.+)$", message.strip())[1])


def test_an_output_that_is_too_large_is_kept_as_macrocell(tmp_path):
    for name in ("gun.kept.mc", "gun.kept-2.mc"):
        done = command("run", "gosper-gun", "--to=1e18", "-o", "gun.rle.gz", status=1, cwd=tmp_path)
        assert "population    166,666,666,666,666,713" in done.stdout
        [message] = done.stderr.splitlines()
        assert "--max-size" in message
        assert message.endswith(f"The result is kept in {name}")
        assert hashlife.load(tmp_path / name) == GUN[10**18]
    assert len(os.listdir(tmp_path)) == 2


@needs_signals
def test_a_full_disk_leaves_the_old_file_and_keeps_the_result(tmp_path):
    import resource

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    (tmp_path / "gun.rle").write_text("old")
    arguments = "run", "gosper-gun", "--to=1e6", "-o", "gun.rle", "-o", "gun.mc"
    done = command(*arguments, status=1, cwd=tmp_path, preexec_fn=small_disk)
    assert kept_in(done.stderr, tmp_path) == hashlife.load(tmp_path / "gun.mc") == GUN[10**6]
    assert (tmp_path / "gun.rle").read_text() == "old"


def test_what_has_no_folder_to_go_to_is_kept_in_the_users_data_folder(tmp_path, data_folder):
    done = command("run", "gosper-gun", "--to=1e18", "-o", "-", status=1, cwd=tmp_path)
    assert kept_in(done.stderr, tmp_path) == GUN[10**18]
    assert hashlife.save_beside(GUN, tmp_path / "gone" / "a.rle") == str(data_folder / "a.kept.mc")
    assert (sorted(os.listdir(data_folder)), os.listdir(tmp_path)) == (
        ["a.kept.mc", "hashlife.kept.mc"],
        [],
    )


def test_the_time_limit_ends_a_slow_write(tmp_path):
    arguments = "run", "gosper-gun", "--to=1e11", "--max-size=1T", "--time-limit=0.2s"
    done = command(
        *arguments,
        "--format=rle",
        "-o",
        os.devnull,
        status=3,
    )
    assert "being written" in done.stderr
    kept = kept_in(done.stderr, tmp_path)
    assert kept == GUN[kept.generation]


def assert_stopped_and_kept(message, folder):
    reached = int(re.search(r"had reached generation ([\d,]+)\.", message)[1].replace(",", ""))
    kept = kept_in(message, folder)
    assert (kept.generation, kept) == (reached, CHAOS[reached])
    assert reached > 0


@pytest.mark.parametrize(
    "job",
    ["run --to=1e9 -o out.rle", "show --at=1e9 -o out.png", "show --to=1e9 --every=1e7 -o out.gif"],
)
def test_running_out_of_memory_names_and_keeps_the_generation_reached(tmp_path, job):
    old = tmp_path / job.split()[-1]
    old.write_text("old")
    done = command(*job.split(), "-", "--memory=200K", input=CHAOS.dumps(), status=1, cwd=tmp_path)
    [message] = done.stderr.splitlines()
    assert "--memory" in message
    assert_stopped_and_kept(message, tmp_path)
    assert old.read_text() == "old"


@pytest.mark.parametrize(("stop", "status"), [CTRL_C, SIGTERM, SIGHUP])
def test_a_stop_names_and_keeps_the_generation_reached(tmp_path, stop, status):
    CHAOS.save(tmp_path / "chaos.rle")
    arguments = ["run", "chaos.rle", "--to=1e30", "--every=500", "--json", "-o", "s-{gen}.mc"]
    with started(*COMMAND, *arguments, cwd=tmp_path) as process:
        process.stdout.readline(), process.stdout.readline()
        stop(process)
        message = process.communicate(timeout=60)[1]
    assert process.returncode == status
    assert_stopped_and_kept(message, tmp_path)


@needs_signals
@pytest.mark.parametrize("is_ignored", [False, True])
def test_closing_the_terminal_loses_nothing(tmp_path, is_ignored):
    import fcntl
    import subprocess
    import termios

    def attach():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
        signal.signal(signal.SIGHUP, signal.SIG_IGN if is_ignored else signal.SIG_DFL)

    CHAOS.save(tmp_path / "chaos.rle")
    screen, terminal = os.openpty()
    limit = "--time-limit=2s" if is_ignored else "--time-limit=1m"
    job = "run chaos.rle --to=1e30 -o end.mc --checkpoint=c.mc --threads=1 --method=hashlife"
    process = subprocess.Popen(
        [*COMMAND, *job.split(), limit],
        **dict.fromkeys(["stdin", "stdout", "stderr"], terminal),
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        start_new_session=True,
        preexec_fn=attach,
    )
    os.close(terminal)
    shown = b""
    while b"generation" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    time.sleep(0.01)
    process.send_signal(signal.SIGHUP)  # A shell passes on what it has heard.
    assert process.wait(60) == (3 if is_ignored else 143)
    kept = hashlife.load(tmp_path / ("end.mc" if is_ignored else "end.kept.mc"))
    assert kept.generation == hashlife.load(tmp_path / "c.mc").generation > 0
    assert kept == hashlife.load(tmp_path / "c.mc")


@needs_windows
def test_ctrl_break_is_taken_for_sigterm(tmp_path):
    """The key cannot be pressed, as Wine does not pass it on."""
    script = """
import signal, hashlife.__main__, hashlife.cli.progress as progress
draw = progress.ProgressBar.__call__
def draw_and_break(bar, run):
    draw(bar, run)
    if bar.latest:
        signal.raise_signal(signal.SIGBREAK)
progress.ProgressBar.__call__ = draw_and_break
hashlife.__main__.main()
"""
    CHAOS.save(tmp_path / "chaos.rle")
    arguments = "run", "chaos.rle", "--to=1e30", "-o", "end.mc"
    with started(sys.executable, "-Pc", script, *arguments, cwd=tmp_path) as process:
        message = process.communicate(timeout=60)[1]
    assert process.returncode == 143
    assert_stopped_and_kept(message, tmp_path)


def test_a_partial_plot_does_not_replace_a_file(tmp_path):
    (tmp_path / "old.svg").write_text("old")
    arguments = "population - --to=1e9 --every=64 --memory=200K --plot old.svg --plot new.svg"
    done = command(*arguments.split(), input=CHAOS.dumps(), status=1, cwd=tmp_path)
    assert "had reached generation" in done.stderr
    assert (tmp_path / "old.svg").read_text() == "old"
    assert "<svg" in (tmp_path / "new.svg").read_text() == (tmp_path / "old.kept.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        ("run acorn --to 3000 --every 100 -o s-{gen}.rle", 31),
        ("run acorn --to 3000 --every 100 -o - -o s-{gen}.rle", 31),
        ("population acorn --to 3000 --every 1 --plot acorn.svg", 1),
        ("run acorn --to 3000 --every 1 --checkpoint acorn.mc", 1),
    ],
)
def test_a_closed_pipe_does_not_stop_the_files(tmp_path, arguments, files):
    reading, writing = os.pipe()
    os.close(reading)
    command(*arguments.split(), cwd=tmp_path, capture_output=False, stdout=writing, stderr=writing)
    os.close(writing)
    assert len(os.listdir(tmp_path)) == files
    for last in [*tmp_path.glob("*.mc"), *tmp_path.glob("s-3000.rle")]:
        assert hashlife.load(last) == hashlife.load("acorn")[3000]


def test_every_output_is_written(tmp_path):
    assert len(records("run", "acorn", "--to=9", "-o", "a.rle", "-o", "b.mc", cwd=tmp_path)) == 1
    for name in ("a.rle", "b.mc"):
        assert hashlife.load(tmp_path / name) == hashlife.load("acorn")[9]
    for options, first, second in [([], "a.png", "b.png"), (["--to=3"], "a.gif", "b.gif")]:
        command("show", "acorn", *options, "-o", first, "-o", second, cwd=tmp_path)
        assert (tmp_path / first).read_bytes() == (tmp_path / second).read_bytes()


def test_a_failed_checkpoint_is_a_warning(tmp_path, data_folder, clock):
    folder = tmp_path / "lost"
    folder.mkdir()
    run = Run(GUN, checkpoint=folder / "gun.mc")
    folder.rmdir()

    def population_an_hour_later(generation):
        clock.now += 3600
        return run.advance_to(generation).population

    with pytest.warns(HashlifeWarning) as caught, run:
        assert [population_an_hour_later(n) for n in (30, 60, 90)] == [41, 46, 51]
    first, last = (str(warning.message) for warning in caught)
    assert "will be tried again" in first
    assert last.endswith(f"--checkpoint {data_folder / 'gun.kept.mc'}")
    assert Run(GUN, checkpoint=data_folder / "gun.kept.mc").latest.generation == 90


@pytest.mark.parametrize(
    "start",
    [
        GUN.replace(comments=["word " * 20] * 110_000),
        GUN.replace(name="é" * 99, comments=["", "Rule: HighLife", "I ship 1 2 3"]),
        GUN.replace(generation=2**65535).shift(2**65535, 0),
        hashlife.load("o!"),
    ],
    ids=["many comments", "odd notes", "far", "dead"],
)
@pytest.mark.parametrize("name", ["c.mc", "c.rle.xz"])
def test_every_checkpoint_can_be_resumed(tmp_path, start, name):
    with Run(start, checkpoint=tmp_path / name) as run:
        reached = run.advance_to(start.generation + 5)
    resumed = Run(start, checkpoint=tmp_path / name).latest
    assert (resumed, resumed.generation) == (reached, reached.generation)


def test_a_checkpoint_resumes_in_the_memory_that_wrote_it(tmp_path):
    start = GUN.replace(engine=hashlife.Engine("1M"), comments=["a"] * 300_000)
    with Run(start, checkpoint=tmp_path / "c.mc") as run:
        run.advance_to(5)
    with pytest.raises(hashlife.MemoryLimitError):
        start.engine.load(tmp_path / "c.mc")
    assert Run(start, checkpoint=tmp_path / "c.mc").latest == GUN[5]


def test_a_checkpoint_that_there_is_no_time_to_compress_is_left_plain(tmp_path, clock):
    with Run(GUN, checkpoint=tmp_path / "c.mc.xz", time_limit="1h") as run:
        run.advance_to(99)
        clock.now += 2 * 3600
    assert (tmp_path / "c.mc.xz").read_bytes().startswith(b"[M2]")
    assert Run(GUN, checkpoint=tmp_path / "c.mc.xz").latest == GUN[99]


@needs_devices
def test_a_pipe_is_no_checkpoint(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(hashlife.FileError, match="no run could resume"):
        Run(GUN, checkpoint=tmp_path / "pipe")


def test_the_null_device_is_a_checkpoint_that_keeps_nothing():
    with Run(GUN, checkpoint=os.devnull) as run:
        run.advance_to(30)
    assert Run(GUN, checkpoint=os.devnull).latest.generation == 0
