"""Time limits, checkpoints, and being stopped."""

import shutil
import time

import pytest

import hashlife
from hashlife import Run
from helpers import CHAOS, COMMAND, ROOT, command, records
from systems import BRIEF, CTRL_C, KILL, SIGTERM, started


@pytest.fixture
def chaos(tmp_path):
    """A file whose far generations are work without end."""
    CHAOS.save(tmp_path / "chaos.rle")
    return tmp_path / "chaos.rle"


def assert_exact(path):
    saved = hashlife.load(path)
    assert saved.generation > 0
    assert saved == CHAOS[saved.generation]
    return saved


def test_a_schedule_of_abandoned_leaps_lands_exactly():
    """The whole way is several times more work than a first leap is allowed."""
    start = CHAOS.replace(engine=hashlife.Engine(method="hashlife"), generation=5)
    seen = []
    end = Run(start, progress=lambda run: seen.append(run.latest.generation)).advance_to(1804)
    assert (end, end.generation) == (CHAOS[1799], 1804)
    assert seen == sorted(seen)
    assert len(set(seen)) > 2


def test_a_run_does_not_go_backwards():
    with pytest.raises(hashlife.ArgumentError, match="already past"):
        Run(CHAOS[5]).advance_to(4)


def test_the_time_limit_saves_the_generation_reached(chaos, tmp_path):
    output = tmp_path / "out.mc"
    [summary] = records("run", chaos, "--to", "1e30", "--time-limit", BRIEF, "-o", output, status=3)
    assert summary["generation"] == assert_exact(output).generation


@pytest.mark.parametrize(("stop", "status"), [CTRL_C, SIGTERM, KILL])
def test_a_stopped_run_resumes_from_its_checkpoint(chaos, tmp_path, stop, status):
    checkpoint = tmp_path / "checkpoint.mc"
    arguments = [
        "run",
        chaos,
        "--checkpoint",
        checkpoint,
        "--threads=1",
        "--method=hashlife",
        "--to",
    ]
    with started(*COMMAND, *arguments, "1e30") as process:
        while not checkpoint.exists() and process.poll() is None:
            time.sleep(0.01)
        stop(process)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == status
    reached = assert_exact(checkpoint).generation
    resumed = command(*arguments, reached + 3, "-o", tmp_path / "end.mc")
    assert f"Resuming from generation {reached:,}" in resumed.stderr
    assert assert_exact(tmp_path / "end.mc").comments == ()


def test_running_out_of_memory_saves_the_checkpoint(chaos, tmp_path):
    checkpoint = tmp_path / "checkpoint.mc"
    done = command("run", chaos, "--to=1e9", "--memory=200K", "--checkpoint", checkpoint, status=1)
    assert "--memory" in done.stderr
    assert_exact(checkpoint)


def test_a_checkpoint_of_something_else_is_refused_and_kept(tmp_path):
    checkpoint = tmp_path / "checkpoint.mc"
    precious = tmp_path / "precious.mc"
    acorn = hashlife.load("acorn")
    acorn.save(precious)
    with Run(acorn, checkpoint=checkpoint) as first:
        first.advance_to(100)
    saved = checkpoint.read_bytes()
    for start, path, message in [
        (acorn.shift(1, 0), checkpoint, "another pattern"),
        (acorn.replace(generation=1), checkpoint, "another pattern"),
        (acorn.replace(rule="HighLife"), checkpoint, "another rule"),
        (acorn, precious, "not a checkpoint"),
    ]:
        with pytest.raises(hashlife.FileError, match=message):
            Run(start, checkpoint=path)
    done = command("run", "acorn", "--to", 99, "--checkpoint", checkpoint, status=1)
    assert "already past" in done.stderr
    assert checkpoint.read_bytes() == saved


def test_a_released_versions_checkpoint_resumes(tmp_path):
    checkpoint = shutil.copy(ROOT / "tests" / "saved" / "0.1.checkpoint", tmp_path)
    start = hashlife.load("r-pentomino").shift(-3, 4)
    latest = Run(start, checkpoint=checkpoint).latest
    assert (latest, latest.generation) == (start[200], 200)


def test_a_resumed_series_goes_on_where_it_stopped(tmp_path):
    arguments = ["run", "acorn", "--every", 10, "--checkpoint", tmp_path / "checkpoint.mc", "--to"]
    records(*arguments, 25)
    assert [record["generation"] for record in records(*arguments, 45)] == [30, 40, 45]
