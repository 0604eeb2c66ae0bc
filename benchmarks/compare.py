"""Measures hashlife beside Golly and lifelib, and prints the main tables of docs/performance.md.

It needs Debian's `golly` and `time`, and the `benchmark` extra. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import statistics
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from chart import Speeds, save_chart
from contenders import golly, job, ours, prepare_rivals
from hashlife import parse_number
from tables import cost, heading, row
from timing import Contender, measure, race
from workloads import LARGE_WORKLOADS, SOUP, WORKLOADS, pattern_file


@dataclass
class Benchmark:
    """The user's options, and a method that prints each table."""

    runs: int
    scratch: Path
    large_folder: Path | None
    chart_path: Path | None

    def leaps(self) -> None:
        """Prints the table of leaps to one far generation, and draws its chart."""
        heading(
            "Pattern",
            "Generations",
            "1 thread",
            "2 threads",
            "lifelib",
            "Golly",
            "Speed on 1",
            "Speed on 2",
        )
        speeds: dict[str, Speeds] = {}
        for name, generations_text in WORKLOADS.items():
            speeds[name] = self._leap_row(self._file(name), generations_text)

        # The mean leaves out the large patterns, so that anyone with Golly can reproduce it.
        on_one = statistics.geometric_mean(each.one_thread for each in speeds.values())
        on_two = statistics.geometric_mean(each.two_threads for each in speeds.values())
        row("**geometric mean**", "", "", "", "", "", f"**{on_one:.1f}×**", f"**{on_two:.1f}×**")

        if self.large_folder:
            for name, generations_text in LARGE_WORKLOADS.items():
                path = pattern_file(name, self.scratch, self.large_folder)
                speeds[name] = self._leap_row(path, generations_text)
        if self.chart_path:
            save_chart(speeds, self.chart_path)

    def _leap_row(self, path: Path, generations_text: str) -> Speeds:
        name = path.stem
        generations = parse_number(generations_text)
        contenders = {
            "1 thread": ours("run", path, "--to", generations, "--threads", 1),
            "2 threads": ours("run", path, "--to", generations, "--threads", 2),
            "lifelib": job("lifelib", "leap", path, generations),
            "Golly": golly(path, generations, quicklife=(name == SOUP)),
        }
        results = race(contenders, self.runs)
        rival_seconds = min(results["lifelib"].seconds, results["Golly"].seconds)
        speeds = Speeds(
            one_thread=rival_seconds / results["1 thread"].seconds,
            two_threads=rival_seconds / results["2 threads"].seconds,
        )
        costs = [cost(result) for result in results.values()]
        row(
            name,
            generations_text,
            *costs,
            f"{speeds.one_thread:.1f}×",
            f"{speeds.two_threads:.1f}×",
        )
        return speeds

    def files(self) -> None:
        """Prints the table of reading and writing large files."""
        heading("Job", "hashlife", "lifelib", "Golly", "Speed")
        gun = self._rle_copy("gosper-gun")
        our_output = self.scratch / "gun.rle"
        lifelibs_output = self.scratch / "theirs.rle"
        self._job_row(
            "Write the gun at 10^8 as RLE",
            ours("run", gun, "--to", 10**8, "-o", our_output),
            rivals={"lifelib": job("lifelib", "leap", gun, 10**8, lifelibs_output)},
        )
        self._reading_row("Read that RLE", our_output)
        if not self.large_folder:
            return

        caterpillar = pattern_file("caterpillar", self.scratch, self.large_folder)
        self._reading_row("Read Caterpillar as RLE", self._rle_copy(caterpillar))
        self._reading_row("Read Caterpillar as macrocell", caterpillar)
        self._job_row(
            "Read and write Caterpillar as macrocell",
            ours("convert", caterpillar, self.scratch / "ours.mc"),
            rivals={
                "lifelib": job("lifelib", "leap", caterpillar, 0, self.scratch / "lifelib.mc"),
                "Golly": golly(caterpillar, 0, "-o", self.scratch / "golly.mc"),
            },
        )

    def _reading_row(self, title: str, path: Path) -> None:
        """Times reading a file, which a rival does as a leap of no generations."""
        rivals = {"lifelib": job("lifelib", "leap", path, 0), "Golly": golly(path, 0)}
        self._job_row(title, ours("info", path), rivals)

    def others(self) -> None:
        """Prints the table of many short steps, and of start-up."""
        heading("Job", "hashlife", "lifelib", "Golly", "Speed")
        self._steps_row(
            "10,000 single steps of the acorn, with populations",
            "acorn",
            steps=10_000,
            generations_each=1,
        )
        self._steps_row(
            "100 single steps of the demonoid, likewise",
            "demonoid-c512-hashlife-friendly",
            steps=100,
            generations_each=1,
        )
        self._steps_row(
            "1,000 populations of the breeder, 1,000 apart",
            "breeder",
            steps=1000,
            generations_each=1000,
        )
        gun = self._rle_copy("gosper-gun")
        self._job_row(
            "The gun to 10^9, nearly all start-up",
            ours("run", gun, "--to", 10**9),
            rivals={"lifelib": job("lifelib", "leap", gun, 10**9), "Golly": golly(gun, 10**9)},
        )

    def _steps_row(self, title: str, name: str, *, steps: int, generations_each: int) -> None:
        path = self._rle_copy(self._file(name))
        arguments = ("steps", path, steps, generations_each)
        self._job_row(title, job("hashlife", *arguments), {"lifelib": job("lifelib", *arguments)})

    def _job_row(self, title: str, own: Contender, rivals: Mapping[str, Contender]) -> None:
        results = race({"hashlife": own, **rivals}, self.runs)
        rival_seconds = min(results[name].seconds for name in rivals)
        speed = rival_seconds / results["hashlife"].seconds
        costs = [cost(results.get(name)) for name in ("hashlife", "lifelib", "Golly")]
        row(title, *costs, f"{speed:.3g}×")

    def settings(self) -> None:
        """Prints the table that compares hashlife with itself under another setting."""
        heading("Case", "Cost", "Against", "Cost", "Time")
        self._setting_row(
            case=("`run gosper-gun --to 1e9`", ours("run", "gosper-gun", "--to", "1e9")),
            against=("`import click`", Contender([sys.executable, "-c", "import click"])),
        )

        novelty = ("run", self._file("unlimited-novelty"), "--to", 2**19)
        self._setting_row(
            case=("unlimited-novelty to 2^19, `--memory 64M`", ours(*novelty, "--memory", "64M")),
            against=("no limit", ours(*novelty)),
        )

        primes = ("run", self._file("twinprimes"), "--to", 500_000)
        self._setting_row(
            case=("twinprimes, `--threads 16`", ours(*primes, "--threads", 16)),
            against=("1 thread", ours(*primes, "--threads", 1)),
        )

        far_gun = ("run", "gosper-gun", "--to", "10^3000")
        self._setting_row(
            case=("the gun to 10^3000, 2 threads", ours(*far_gun, "--threads", 2)),
            against=("1 thread", ours(*far_gun, "--threads", 1)),
        )

        self._command_row("twinprimes")
        self._vector_path_row("twinprimes")
        self._command_row("metacatacryst")
        self._command_row(SOUP)
        self._vector_path_row(SOUP)

    def _command_row(self, name: str) -> None:
        """Compares the command with a script that calls `advance` once."""
        path = self._file(name)
        generations = parse_number(WORKLOADS[name])
        self._setting_row(
            case=(f"{name}, as a command", ours("run", path, "--to", generations)),
            against=("in a script", job("hashlife", "leap", path, generations)),
        )

    def _vector_path_row(self, name: str) -> None:
        run = ("run", self._file(name), "--to", parse_number(WORKLOADS[name]))
        portable = ours(*run, environment={"HASHLIFE_VECTOR_PATH": "portable"})
        avx2 = ours(*run, environment={"HASHLIFE_VECTOR_PATH": "avx2"})
        self._setting_row(case=(f"{name}, portable path", portable), against=("AVX2", avx2))

    def _setting_row(self, *, case: tuple[str, Contender], against: tuple[str, Contender]) -> None:
        """Races two contenders, each of which is given with its title."""
        results = race(dict([case, against]), self.runs)
        (title, result), (other_title, other_result) = results.items()
        ratio = result.seconds / other_result.seconds
        row(title, cost(result), other_title, cost(other_result), f"{ratio:.2f}×")

    def _file(self, name: str) -> Path:
        return pattern_file(name, self.scratch)

    def _rle_copy(self, source: str | Path) -> Path:
        """Converts a pattern to RLE, which every contender reads, and returns the new path."""
        path = self.scratch / f"{Path(source).stem}-copy.rle"
        measure(ours("convert", source, path), runs=1)
        return path


TABLES: dict[str, Callable[[Benchmark], None]] = {
    "leaps": Benchmark.leaps,
    "files": Benchmark.files,
    "others": Benchmark.others,
    "settings": Benchmark.settings,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=TABLES, action="append", help="print only this table")
    parser.add_argument("--runs", type=int, default=5, help="runs to take each median of")
    parser.add_argument("--large", type=Path, help="a folder with caterpillar and pi")
    parser.add_argument("--chart", type=Path, help="draw the first table to this file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        prepare_rivals(scratch)
        benchmark = Benchmark(arguments.runs, scratch, arguments.large, arguments.chart)
        for name in arguments.only or TABLES:
            print_table = TABLES[name]
            print_table(benchmark)


if __name__ == "__main__":
    main()
