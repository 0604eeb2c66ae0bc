"""Small objects as sets of cells, ways to lay them out, and rules. None uses the library."""

import base64
import random

from oracles import naive


def drawn(*rows):
    return {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "o"}


BLOCK = drawn("oo", "oo")
BLINKER = drawn("ooo")
GLIDER = drawn(".o.", "..o", "ooo")  # It goes south-east.
LWSS = drawn("o..o.", "....o", "o...o", ".oooo")  # It goes east.

# Robert Wainwright's. It goes west, and its blinkers begin at (4, 10).
BLINKER_PUFFER = "3bo$bo3bo$o$o4bo$5o4$b2o$2ob3o$b4o$2b2o2$5b2o$3bo4bo$2bo$2bo5bo$2b6o!"


def moved(cells, dx, dy):
    return {(x + dx, y + dy) for x, y in cells}


def turned(cells):
    """By half a turn about the origin."""
    return {(-x, -y) for x, y in cells}


def stream(ship, displacement, count, seed):
    """Ships of period 4 at uneven intervals. The first is at the origin, and the rest follow it."""
    chance = random.Random(seed)
    dx, dy = displacement
    phases = [naive(ship, age) for age in range(4)]
    cells = set()
    age = 0
    for _ in range(count):
        cells |= moved(phases[age % 4], dx * (age // 4), dy * (age // 4))
        age -= chance.randint(40, 200)
    return cells


def map_of(table):
    packed = int("".join("01"[entry] for entry in table), 2).to_bytes(64, "big")
    return "MAP" + base64.b64encode(packed).decode()


def random_rule(chance):
    suffix, most = chance.choice([("", 8), ("", 8), ("H", 6), ("V", 4)])
    birth = "".join(str(n) for n in range(1, most + 1) if chance.random() < 0.35)
    survival = "".join(str(n) for n in range(most + 1) if chance.random() < 0.45)
    return f"B{birth}/S{survival}{suffix}"


TURNS = ["identity", "rot90", "rot180", "rot270"]
