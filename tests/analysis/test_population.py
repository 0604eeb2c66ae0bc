"""Population series, from Python and from the command."""

import subprocess
from itertools import pairwise

import pytest

import hashlife
from hashlife.analysis import even_generations, log_generations
from helpers import COMMAND, command, on_terminal, records


def rows(*arguments, **options):
    """The lines that `hashlife population` prints."""
    return command("population", *arguments, **options).stdout.splitlines()


def test_populations_come_in_the_order_asked():
    assert hashlife.load("r-pentomino").populations([1103, 0, 1, 1103, 2]) == [116, 5, 6, 116, 7]


def test_populations_count_from_the_pattern():
    later = hashlife.load("diehard").advance(100)
    assert later.populations(iter([29, 30])) == [2, 0]
    assert later.populations([]) == []


def test_populations_follow_the_spacefillers_formula_beyond_floats():
    generations = [*range(100, 140), 10**20 + 1, 10**40 + 2]
    constants = [511, 608, 563, 580]  # One for each residue of the period.
    expected = [((t + 17) ** 2 + constants[t % 4]) // 4 for t in generations]
    assert hashlife.load("spacefiller").populations(generations) == expected


def test_a_window_is_only_looked_through():
    glider = hashlife.load("glider")
    assert glider.populations([0, 40, 80], window=(-10, -10, 3, 3)) == [0, 5, 0]
    assert glider.populations([0], window=(0, 0, 0, 0)) == [0]


@pytest.mark.parametrize("generations", [[-1], [1e9], 100, [2**65537]])
def test_bad_generations_are_refused(generations):
    with pytest.raises(hashlife.HashlifeError, match="generations"):
        hashlife.load("glider").populations(generations)


def test_log_spacing_is_exact():
    assert list(log_generations(1, 10**1000, 1001)) == [10**k for k in range(1001)]
    assert list(log_generations(3, 3 << 65000, 6)) == [3 << (13000 * k) for k in range(6)]
    # The middle one of three is the nearest whole number to the square root of the last.
    _, root, _ = log_generations(1, 2 * 10**200, 3)
    assert (2 * root - 1) ** 2 < 8 * 10**200 < (2 * root + 1) ** 2


@pytest.mark.parametrize("points", [1, 2, 20, 99, 100, 10**30])
def test_log_spacing_never_repeats(points):
    generations = list(log_generations(1, 100, points))
    assert len(generations) == min(points, 100)
    assert generations[-1] == 100
    assert all(a < b for a, b in pairwise(generations))


def test_every_includes_both_ends():
    expected = ["generation,population", "0,36", "30,41", "60,46", "61,49"]
    assert rows("gosper-gun", "--to", 61, "--every", 30) == expected


def test_to_alone_takes_round_steps():
    assert rows("block", "--to", "5000")[1:] == [f"{t},4" for t in range(0, 5001, 50)]
    assert rows("block", "--to", 0, "--log", 5)[1:] == ["0,4"]


def test_log_rows():
    lines = rows("gosper-gun", "--to", "1e9", "--log", 4)
    assert [line.split(",")[0] for line in lines[1:]] == ["1", "1000", "1000000", "1000000000"]
    assert lines[-1] == "1000000000,166666713"


def test_generations_are_absolute(tmp_path):
    path = tmp_path / "later.rle"
    hashlife.load("r-pentomino").advance(1000).save(path)
    assert rows(path, "--at", 1103, "--at", "1,103")[1:] == ["1103,116"]
    assert "already past" in command("population", path, "--at", 999, status=1).stderr


def test_boxes_and_windows():
    arguments = ("glider", "--at", 40, "--at", 0, "--bounding-box", "--window", "-25,-25,20,20")
    assert rows(*arguments) == [
        "generation,population,x,y,width,height",
        "0,0,,,,",
        "40,5,-10,-10,3,3",
    ]
    box = {"x": -10, "y": -10, "width": 3, "height": 3}
    assert records("population", *arguments) == [
        {"generation": 0, "population": 0, "bounding_box": None},
        {"generation": 40, "population": 5, "bounding_box": box},
    ]


@pytest.mark.parametrize(
    "arguments",
    ["", "--to 5 --at 5", "--at 5 --every 1", "--to 5 --every 1 --log 2", "--to 5 --every 0"],
)
def test_wrong_usage(arguments):
    assert rows("glider", *arguments.split(), status=2) == []


def test_an_endless_series_streams_and_ends_quietly_with_its_reader():
    arguments = [*COMMAND, "population", "block", "--to", "1e100", "--every", "1"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        lines = [process.stdout.readline().strip() for _ in range(3)]
        assert lines == [b"generation,population", b"0,4", b"1,4"]
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_time_limit_keeps_the_rows_and_the_plot(tmp_path):
    pytest.importorskip("matplotlib")
    arguments = ("--to", "1e100", "--every", 1, "--time-limit", "50ms")
    assert rows("block", *arguments, "--plot", tmp_path / "p.svg", status=3)[1] == "0,4"
    assert "<svg" in (tmp_path / "p.svg").read_text()


def test_a_bad_plot_is_refused_before_the_work(tmp_path):
    assert rows("acorn", "--to", 100, "--plot", tmp_path / "plot.doc", status=1) == []


def test_the_chart_is_for_terminals():
    arguments = ("population", "acorn", "--to", 10)
    piped = command(*arguments)
    assert piped.stderr == ""
    shown = on_terminal("stderr", *arguments)
    assert shown.stdout == piped.stdout
    assert "population" in shown.stderr


def test_even_spacing():
    assert list(even_generations(5, 25, 8)) == [5, 13, 21, 25]
    assert list(even_generations(7, 7)) == [7]
    assert list(even_generations(0, 2 * 10**40)) == list(range(0, 2 * 10**40 + 1, 2 * 10**38))
    for arguments in [(5, 4), (0, 4, 0), (0, 1e9)]:
        with pytest.raises(hashlife.ArgumentError):
            even_generations(*arguments)


@pytest.mark.parametrize(
    "generations",
    [range(3000), range(5, 9000, 7), [0, 1, 2, 900, 901, 10**9, 10**9 + 3, 10**9 + 4]],
)
def test_close_generations_are_counted_together(generations):
    acorn = hashlife.load("acorn")
    run = hashlife.Run(acorn)
    counted = [row for batch in run.populations(generations) for row in batch]
    assert counted == list(zip(generations, acorn.populations(generations), strict=True))
    assert (run.latest.generation, run.latest) == (generations[-1], acorn[generations[-1]])
