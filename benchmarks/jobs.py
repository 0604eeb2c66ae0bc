"""The jobs that go through a Python library: `jobs.py LIBRARY JOB FILE ARGUMENT...`.

Each imports only the library that it times.
"""

import sys
import time
from typing import Any


def load(library: str, path: str) -> Any:
    if library == "hashlife":
        import hashlife

        return hashlife.load(path)
    import lifelib

    layers = -1 if library == "streamlife" else 1
    with open(path) as file:
        header = file.readline().partition("rule = ")
    session = lifelib.load_rules(header[2].strip() or "b3s23")
    return session.lifetree(n_layers=layers, memory=5000).load(path)


def main(library: str, job: str, path: str, *arguments: str) -> None:
    pattern = load(library, path)
    if job == "leap":
        generations, *output = arguments
        pattern = pattern[int(generations)] if int(generations) else pattern
        for file in output:
            pattern.write_file(file)
    else:
        steps, generations_each = map(int, arguments)
        began = time.perf_counter()
        for _ in range(steps):
            pattern = pattern.advance(generations_each)
            assert pattern.population > 0
        print("seconds", time.perf_counter() - began)
    print("population", pattern.population)


if __name__ == "__main__":
    main(*sys.argv[1:])
