"""The script that a benchmark times when it measures a Python library, and not a command.

    jobs.py LIBRARY leap FILE GENERATIONS [OUTPUT]
    jobs.py LIBRARY steps FILE STEPS GENERATIONS_EACH

LIBRARY is `hashlife`, `lifelib` or `streamlife`, which is lifelib with another setting. Only that
library is imported, since the import is part of the time. Only lifelib's jobs take an OUTPUT.
"""

import sys
import time
from typing import Any

_LIFELIB_MEMORY_MB = 5000


def load(library: str, path: str) -> Any:
    """Returns a pattern of that library. The jobs use only methods that both libraries have."""
    if library == "hashlife":
        import hashlife

        return hashlife.load(path)

    import lifelib

    # One layer is lifelib's fastest setting for two states, and -1 is its code for StreamLife.
    layers = -1 if library == "streamlife" else 1
    session = lifelib.load_rules(rule_of(path))
    return session.lifetree(n_layers=layers, memory=_LIFELIB_MEMORY_MB).load(path)


def rule_of(path: str) -> str:
    """Returns the rule on a file's first line, or Life if there is none."""
    with open(path) as file:
        _, _, rule = file.readline().partition("rule = ")
    return rule.strip() or "b3s23"


def leap(pattern: Any, generations: int, output: str | None) -> Any:
    """Advances in one call, and saves the result if there is an output."""
    if generations > 0:
        pattern = pattern[generations]
    if output is not None:
        pattern.write_file(output)
    return pattern


def take_steps(pattern: Any, steps: int, generations_each: int) -> Any:
    """Advances in many steps, and counts the cells after each. Only this loop is timed."""
    began = time.perf_counter()
    for _ in range(steps):
        pattern = pattern.advance(generations_each)
        assert pattern.population > 0
    print("seconds", time.perf_counter() - began)
    return pattern


def main(library: str, job: str, path: str, *arguments: str) -> None:
    pattern = load(library, path)
    match job, arguments:
        case "leap", [generations]:
            pattern = leap(pattern, int(generations), output=None)
        case "leap", [generations, output]:
            pattern = leap(pattern, int(generations), output)
        case "steps", [steps, generations_each]:
            pattern = take_steps(pattern, int(steps), int(generations_each))
        case _:
            raise SystemExit(__doc__)
    print("population", pattern.population)


if __name__ == "__main__":
    main(*sys.argv[1:])
