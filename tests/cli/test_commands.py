"""The commands `run`, `info`, `convert` and `patterns`, as a shell sees them."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

import hashlife
from helpers import CHAOS, COMMAND, command, on_terminal, records
from systems import needs_devices

COMMANDS = [
    "run",
    "info",
    "convert",
    "show",
    "view",
    "population",
    "growth",
    "identify",
    "objects",
    "soups",
    "patterns",
]


def test_the_main_job():
    done = command("run", "gosper-gun", "--to", "1e9", own_process=True)
    assert "population    166,666,713\n" in done.stdout


def test_json_is_exact_at_any_size():
    assert records("run", "glider", "--by", "2^70") == [
        {
            "name": "Glider",
            "rule": "B3/S23",
            "generation": 2**70,
            "population": 5,
            "bounding_box": {"x": -(2**68), "y": -(2**68), "width": 3, "height": 3},
        }
    ]
    assert records("run", "diehard", "--to", 130)[0]["bounding_box"] is None
    far = command("run", "block", "--to=1e5000", "--json").stdout
    assert f'"generation": 1{"0" * 5000},' in far


def test_to_is_absolute_and_by_is_relative():
    text = "#CXRLE Gen=10\n3o!"
    assert records("run", "-", "--to", 15, input=text)[0]["generation"] == 15
    assert records("run", "-", "--by", 15, input=text)[0]["generation"] == 25
    assert "already past" in command("run", "-", "--to", 9, input=text, status=1).stderr


@pytest.mark.parametrize("output", ["-", "/dev/stdout"])
def test_a_pattern_on_standard_output_moves_the_summary_aside(output):
    done = command("run", "gosper-gun", "--to", "10^18", "--window", "-5,0,60,40", "-o", output)
    muzzle = hashlife.load("gosper-gun")[10**18].crop(-5, 0, 60, 40)
    assert hashlife.loads(done.stdout) == muzzle
    assert f"population    {muzzle.population}\n" in done.stderr


def test_typed_rle_and_numbers_reach_the_command_unchanged(tmp_path):
    (tmp_path / "2x70").touch()  # As a wildcard, `2**70` would match this name.
    [summary] = records("run", "2o$2o$$$2o$2o!", "--to", "2**70", cwd=tmp_path, own_process=True)
    assert summary["generation"] == 2**70
    assert summary["bounding_box"]["height"] == 6


def test_any_name_reaches_a_pipe_whole():
    assert "Ёж 猫" in command("info", "-", input="#N Ёж 猫\no!", own_process=True).stdout


def test_a_window_that_misses_says_where_the_cells_are():
    summary = command("run", "glider", "--to", 400, "--window", "0,0,9,9").stdout
    assert summary.endswith("holds 0 of the pattern's 5 cells, which span 3 x 3 at (-100, -100)\n")


def test_a_series(tmp_path):
    command("run", "acorn", "--to", 25, "--every", 10, "-o", tmp_path / "snap-{gen}.rle")
    saved = {path.name: hashlife.load(path) for path in tmp_path.iterdir()}
    assert saved == {f"snap-{n}.rle": hashlife.load("acorn")[n] for n in (0, 10, 20, 25)}


def test_convert_and_info(tmp_path):
    output = tmp_path / "out.txt"
    command("convert", "pulsar", output, "--format", "mc", "--window", "0,0,6,6", "--rule", "23/36")
    [summary] = records("info", output)
    assert summary["population"] == 12
    assert summary["rule"] == "B36/S23"


def test_info_shows_comments_if_asked():
    text = "#N Dot\n#C One\n#C Two\x1b[2J\no!"
    assert command("info", "-", "--comments", input=text).stdout.endswith("\n\nOne\nTwo\ufffd[2J\n")
    assert records("info", "-", "--comments", input=text)[0]["comments"] == ["One", "Two\ufffd[2J"]
    assert "One" not in command("info", "-", input=text).stdout


def test_a_warning_is_one_line():
    done = command("convert", "block", "-", "--format=cells", "--rule=HighLife", own_process=True)
    assert done.stderr.startswith("Warning: Golly runs plaintext as Life, not B36/S23;")


def test_patterns():
    assert "fishhook" in command("patterns").stdout
    names = [record["name"] for record in records("patterns")]
    assert names == [entry.name for entry in hashlife.catalogue()]


def test_the_main_help_has_examples():
    assert "Examples:\n    hashlife " in command("--help").stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_examples(name):
    assert f"Examples:\n    hashlife {name}" in command(name, "--help").stdout


def test_version():
    assert hashlife.__version__ in command("--version").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("run acorn", 2, "--to N or --by N"),
        ("run acorn --to 1 --by 1", 2, "--to N or --by N"),
        ("run acorn 1e9", 2, "a generation as --to N"),
        ("run acorn --to 1 -o a.PNG", 2, "hashlife show"),
        ("run acorn --to 1.5", 2, "whole number"),
        ("run acorn --by -1", 2, "at least 0"),
        ("run acorn --to 10^10^10", 2, "2^65536"),
        ("run acorn --to 1 --window 1,2,3", 2, "X,Y,W,H"),
        ("run acorn --to 9 --every 3 -o a.rle", 2, "{gen}"),
        ("run acorn --to 1 --memory lots", 2, "500M"),
        ("run acorn --to 1 --rule 2/03/4", 1, "B0"),
        ("run akorn --to 1", 1, "did you mean acorn"),
        ("convert spacefiller a.rle --max-size 1", 1, "--window"),
        # These would never end if the output were not checked first.
        ("run acorn --rule B2/S --to 1e30 -o a.txt", 1, "suffix"),
        ("run acorn --rule B2/S --to 1e30 -o no/a.rle", 1, "folder"),
        ("run acorn --rule B2/S --to 1e30 --checkpoint no/a.mc", 1, "folder"),
        pytest.param("info /dev/zero", 1, "not text", marks=needs_devices),
        ("info \x1b[2J", 1, "no file"),
        ("info acorn \x1b]0;a.rle", 2, "extra argument"),
        ("info acorn --\x1b]0;", 2, "No such option"),
        ("--\x1b]0;", 2, "No such option"),
        ("\x1b]0;", 2, "No such command"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, arguments, status, message):
    done = command(*arguments.split(), status=status, cwd=tmp_path)
    assert message in done.stderr.splitlines()[-1]
    assert "\x1b" not in done.stderr
    assert done.stdout == ""
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("arguments", ["--to 1e6 -o -", "--to 1e6 --every 1"])
def test_a_closed_pipe_ends_quietly(arguments):
    line = [*COMMAND, "run", "gosper-gun", *arguments.split()]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 0


def test_the_null_device_is_no_terminal():
    arguments = ["population", "block", "--to", 9]
    done = command(
        *arguments, capture_output=False, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    assert done.stdout.endswith("\n9,4\n")


@needs_devices
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("output", "is_kept"), [([], False), (["-o", "-"], True), (["-o", "/dev/full"], True)]
)
def test_a_full_disk_is_one_message(output, is_kept):
    arguments = ["run", "acorn", "--to", 1, *output]
    with open("/dev/full", "w") as full:
        done = command(
            *arguments, status=1, capture_output=False, stdout=full, stderr=subprocess.PIPE
        )
    [message] = [line for line in done.stderr.splitlines() if line.startswith("Error")]
    assert "No space left" in message
    assert ("is kept in" in message) == is_kept


def test_progress_is_shown_on_a_terminal_only():
    text = CHAOS.dumps()
    arguments = ["run", "-", "--to", "1e9", "--time-limit", "1.2s", "--threads", "1"]
    # Each command lasts until its time limit, so they are run at the same time.
    with ThreadPoolExecutor() as pool:
        piped = pool.submit(command, *arguments, input=text, status=3, own_process=True)
        shown = on_terminal("stderr", *arguments, input=text, status=3).stderr
    assert "of 1,000,000,000" in shown
    assert "MiB" in shown
    assert "MiB" not in piped.result().stderr
