"""Measures hashlife beside Golly and lifelib, and prints the tables of docs/performance.md.

It needs Debian's `golly` and `time`, and the `benchmark` extra. Run nothing else meanwhile.
"""

from __future__ import annotations

import argparse
import statistics
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from chart import save_chart
from contenders import (
    LARGE_WORKLOADS,
    SOUP,
    WORKLOADS,
    count,
    golly,
    job,
    ours,
    pattern_file,
    prepare_rivals,
)
from tables import cost, heading, row
from timing import Contender, race


@dataclass
class Benchmark:
    runs: int
    scratch: Path
    large: Path | None
    chart: Path | None

    def file(self, name: str) -> Path:
        return pattern_file(name, self.scratch)

    def as_rle(self, source: str | Path) -> Path:
        """A copy in RLE, which every contender reads."""
        path = self.scratch / f"{Path(source).stem}-copy.rle"
        race({"prepare": ours("convert", source, path)}, 1)
        return path

    def large_file(self, name: str) -> Iterator[Path]:
        if self.large:
            yield pattern_file(name, self.scratch, self.large)

    def leaps(self) -> None:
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
        ratios = {name: self._leap(self.file(name), n) for name, n in WORKLOADS.items()}
        one, two = map(statistics.geometric_mean, zip(*ratios.values(), strict=True))
        row("**geometric mean**", *[""] * 5, f"**{one:.1f}×**", f"**{two:.1f}×**")
        for name, generations in LARGE_WORKLOADS.items():
            for path in self.large_file(name):
                ratios[name] = self._leap(path, generations)
        if self.chart:
            save_chart(ratios, self.chart)

    def _leap(self, path: Path, written: str) -> tuple[float, float]:
        name, generations = path.stem, count(written)
        contenders = {
            f"{n}": ours("run", path, "--to", generations, "--threads", n) for n in (1, 2)
        }
        contenders["lifelib"] = job("lifelib", "leap", path, generations)
        contenders["Golly"] = golly(path, generations, quicklife=name == SOUP)
        results = race(contenders, self.runs)
        one, two, lifelib, gollys = results.values()
        best = min(result.seconds for result in (lifelib, gollys))
        ratios = best / one.seconds, best / two.seconds
        row(
            name,
            written,
            cost(one),
            cost(two),
            cost(lifelib),
            cost(gollys),
            *map("{:.1f}×".format, ratios),
        )
        return ratios

    def _against_rivals(self, title: str, contenders: Mapping[str, Contender]) -> None:
        results = race(contenders, self.runs)
        mine = results.pop("hashlife")
        best = min(result.seconds for result in results.values())
        costs = cost(mine), cost(results.get("lifelib")), cost(results.get("Golly"))
        row(title, *costs, f"{best / mine.seconds:.3g}×")

    def files(self) -> None:
        heading("Job", "hashlife", "lifelib", "Golly", "Speed")
        gun, small = self.scratch / "gun.rle", self.as_rle("gosper-gun")
        self._against_rivals(
            "Write the gun at 10^8 as RLE",
            {
                "hashlife": ours("run", small, "--to", 10**8, "-o", gun),
                "lifelib": job("lifelib", "leap", small, 10**8, self.scratch / "theirs.rle"),
            },
        )
        self._reading("Read that RLE", gun)
        for caterpillar in self.large_file("caterpillar"):
            self._reading("Read Caterpillar as RLE", self.as_rle(caterpillar))
            self._reading("Read Caterpillar as macrocell", caterpillar)
            self._against_rivals(
                "Read and write Caterpillar as macrocell",
                {
                    "hashlife": ours("convert", caterpillar, self.scratch / "ours.mc"),
                    "lifelib": job("lifelib", "leap", caterpillar, 0, self.scratch / "lifelib.mc"),
                    "Golly": golly(caterpillar, 0, "-o", self.scratch / "golly.mc"),
                },
            )

    def _reading(self, title: str, path: Path) -> None:
        rivals = {"lifelib": job("lifelib", "leap", path, 0), "Golly": golly(path, 0)}
        self._against_rivals(title, {"hashlife": ours("info", path), **rivals})

    def others(self) -> None:
        heading("Job", "hashlife", "lifelib", "Golly", "Speed")
        for title, name, steps, each in [
            ("10,000 single steps of the acorn, with populations", "acorn", 10_000, 1),
            (
                "100 single steps of the demonoid, likewise",
                "demonoid-c512-hashlife-friendly",
                100,
                1,
            ),
            ("1,000 populations of the breeder, 1,000 apart", "breeder", 1000, 1000),
        ]:
            as_rle = self.as_rle(self.file(name))
            libraries = ("hashlife", "lifelib")
            self._against_rivals(
                title, {n: job(n, "steps", as_rle, steps, each) for n in libraries}
            )
        gun = self.as_rle("gosper-gun")
        self._against_rivals(
            "The gun to 10^9, nearly all start-up",
            {
                "hashlife": ours("run", gun, "--to", 10**9),
                "lifelib": job("lifelib", "leap", gun, 10**9),
                "Golly": golly(gun, 10**9),
            },
        )

    def settings(self) -> None:
        heading("Case", "Cost", "Against", "Cost", "Time")

        def compare(title: str, case: Contender, against: str, plain: Contender) -> None:
            mine, other = race({title: case, against: plain}, self.runs).values()
            row(title, cost(mine), against, cost(other), f"{mine.seconds / other.seconds:.2f}×")

        click = Contender([sys.executable, "-c", "import click"])
        compare(
            "`run gosper-gun --to 1e9`",
            ours("run", "gosper-gun", "--to", "1e9"),
            "`import click`",
            click,
        )
        novelty = ("run", self.file("unlimited-novelty"), "--to", 2**19)
        compare(
            "unlimited-novelty to 2^19, `--memory 64M`",
            ours(*novelty, "--memory", "64M"),
            "no limit",
            ours(*novelty),
        )
        primes = ("run", self.file("twinprimes"), "--to", 500_000)
        compare(
            "twinprimes, `--threads 16`",
            ours(*primes, "--threads", 16),
            "1 thread",
            ours(*primes, "--threads", 1),
        )
        serial = ("run", "gosper-gun", "--to", "10^3000")
        compare(
            "the gun to 10^3000, 2 threads",
            ours(*serial, "--threads", 2),
            "1 thread",
            ours(*serial, "--threads", 1),
        )
        for name in ("twinprimes", "metacatacryst", SOUP):
            path, generations = self.file(name), count(WORKLOADS[name])
            run = ("run", path, "--to", generations)
            compare(
                f"{name}, the schedule of leaps",
                ours(*run),
                "one leap",
                job("hashlife", "leap", path, generations),
            )
            if name != "metacatacryst":
                compare(
                    f"{name}, portable path",
                    ours(*run, HASHLIFE_VECTOR_PATH="portable"),
                    "AVX2",
                    ours(*run, HASHLIFE_VECTOR_PATH="avx2"),
                )


def main() -> None:
    tables = ["leaps", "files", "others", "settings"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=tables, action="append", help="print only this table")
    parser.add_argument("--runs", type=int, default=5, help="runs to take each median of")
    parser.add_argument("--large", type=Path, help="a folder with caterpillar and pi")
    parser.add_argument("--chart", type=Path, help="draw the first table to this file")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.runs, Path(scratch), arguments.large, arguments.chart)
        prepare_rivals(Path(scratch))
        for table in arguments.only or tables:
            getattr(benchmark, table)()


if __name__ == "__main__":
    main()
