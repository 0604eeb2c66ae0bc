"""The proof of growth holds with any number of states, but not on a grid or if space strobes."""

from fractions import Fraction

from automata import generations_rule, stepped
from hashlife import Engine, load
from hashlife.prediction.laws.proving import Prover
from hashlife.support.budget import Budget
from helpers import AMPLE, GOLLY_PATTERNS, from_states, golly_file, needs_golly, states_of

# The four ways, clockwise from north. A rule table lists a cell's neighbours in the same order.
WAYS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
WHITE = 0
BLACK = 1


def ant_state(colour, way):
    """States 0 and 1 are the bare colours, and the other eight have an ant on them."""
    return 2 + 4 * colour + way


def turned(colour, way):
    """Langton's ant turns right on white, and left on black. It then flips the colour and steps."""
    return (way + 1) % 4 if colour == WHITE else (way - 1) % 4


def ant_table():
    lines = ["@RULE Ant", "@TABLE", "n_states:10", "neighborhood:vonNeumann", "symmetries:none"]
    lines += [f"var {name}={{0,1}}" for name in "nesw"]
    for colour in (WHITE, BLACK):
        for way in range(4):
            ant = ant_state(colour, way)
            lines.append(f"{ant},n,e,s,w,{1 - colour}")
            new_way = turned(colour, way)
            neighbours = list("nesw")
            neighbours[(new_way + 2) % 4] = str(ant)  # The ant comes from the side behind it.
            for entered in (WHITE, BLACK):
                lines.append(f"{entered},{','.join(neighbours)},{ant_state(entered, new_way)}")
    return "\n".join(lines) + "\n"


def naive_ant_populations(generations):
    """The cells that are black or hold the ant, in each generation."""
    black = set()
    x, y = 0, 0
    way = 0
    populations = []
    for _ in range(generations):
        colour = BLACK if (x, y) in black else WHITE
        populations.append(len(black) if colour == BLACK else len(black) + 1)
        way = turned(colour, way)
        black ^= {(x, y)}
        dx, dy = WAYS[way]
        x, y = x + dx, y + dy
    return populations


def test_langtons_ant_is_proved_to_build_its_highway_for_ever(tmp_path):
    rule_file = tmp_path / "Ant.rule"
    rule_file.write_text(ant_table(), encoding="utf-8")
    ant = from_states({(0, 0): ant_state(WHITE, way=0)}, str(rule_file))
    law = ant.growth(to=2**24, time_limit=AMPLE)
    # The highway gains 12 black cells in each period of 104 generations.
    assert (law.law, law.certainty) == ("linear", "proved")
    assert (law.rate, law.period) == (Fraction(12, 104), 104)

    populations = naive_ant_populations(12_000)
    assert 9000 < law.exact_from < 11_000
    for generation in range(law.exact_from, len(populations)):
        assert law.population_at(generation) == populations[generation]
    for generation in (10**9 + 7, 10**30 + 1):
        assert law.population_at(generation) == ant[generation].population


@needs_golly
def test_langtons_loops_are_proved_to_fill_the_plane(monkeypatch):
    monkeypatch.setenv("HASHLIFE_RULES", str(GOLLY_PATTERNS.parent / "Rules"))
    loops = load(golly_file("Langtons-Loops.rle"))
    # One attempt is enough. `growth` would spend far longer on the formula's first generation.
    *_, attempt = Prover(loops, horizon=2**32, budget=Budget()).attempt(top=2**32, fit=None)
    law = attempt.law
    assert (law.degree, law.period, law.formula.rate) == (2, 151, Fraction(160, 151**2))
    for generation in (10**6 + 3, 10**12 + 77):
        assert law.formula.at(generation) == loops[generation].population


def test_a_formula_in_a_generations_rule_counts_the_dying_cells_too():
    pattern = from_states({(0, 0): 1}, "/12345678/3")
    law = pattern.growth(to=2**20, time_limit=AMPLE)
    assert (law.law, law.certainty) == ("linear", "proved")
    cells = stepped(
        states_of(pattern), 20, generations_rule(survival="", birth="12345678", states=3)
    )
    assert law.population_at(20) == len(cells)
    assert law.population_at(10**20 + 1) == pattern[10**20 + 1].population


def test_the_proof_holds_where_empty_space_stays_alive():
    gun = load("gosper-gun", rule="B0123478/S01234678")  # Life, with live and dead exchanged.
    law = gun.growth(to=2**24, time_limit=AMPLE)
    assert (law.rate, law.certainty) == (Fraction(1, 6), "proved")


def test_nothing_is_proved_of_a_stream_that_will_come_round_a_tube():
    gun = load("gosper-gun", rule="B3/S23:T0,1000000000")
    law = gun.growth(to=2**20, time_limit=AMPLE)
    assert (law.law, law.certainty) == ("linear", "estimated")


def test_nothing_is_proved_where_empty_space_strobes():
    law = load("o!", rule="B0/S01234567").growth(to=2**20, time_limit=AMPLE)
    assert (law.law, law.certainty) == ("quadratic", "estimated")


def test_a_ship_whose_population_swings_is_bounded_whatever_the_engine_has_done():
    """Its samples, of 23 to 64 cells, fit no law. The earlier work changes the searches' turns."""
    engine = Engine()
    engine.load("puffer-train").growth(to=10**5)
    found = engine.load("bo4bo$b2ob3o$2o3bo$2bobo!", rule="B013568/S01").growth(to=2**64)
    assert (found.law, found.certainty, found.period) == ("bounded", "proved", 168)
