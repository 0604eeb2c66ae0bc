"""Hypothesis strategies for cells: mostly near the origin, sometimes past 64 bits."""

from hypothesis import strategies as st

from oracles import soup

near = st.integers(-40, 40)
far = near | st.builds(
    lambda sign, power, offset: sign * 2**power + offset,
    st.sampled_from([-1, 1]),
    st.sampled_from([5, 10, 31, 32, 59, 60, 61, 62, 63, 64, 100, 300]),
    near,
)


def _soups(position):
    sides = st.integers(1, 40)
    densities = st.sampled_from([0.05, 0.5, 1])
    return st.builds(soup, st.integers(0, 999), sides, sides, densities, position, position)


compact_cell_sets = _soups(near)
cell_sets = compact_cell_sets | st.lists(_soups(far), max_size=3).map(lambda s: set().union(*s))
