"""The colours of a rule's states, which are those that Golly gives them."""

Colour = tuple[int, int, int]
"""Red, green and blue, each from 0 to 255."""

_BACKGROUND = (48, 48, 48)
_WHITE = (255, 255, 255)
_RED = (255, 0, 0)
_YELLOW = (255, 255, 0)

# The colours of the rules with *marks*, whose extra states label live and dead cells. The key is
# the number of states: 7 in a History rule, and 26 in a Super rule. Each list starts at state 1.
_MARK_COLOURS = {
    7: "00ff00 000080 d8ffd8 ff0000 ffff00 606060",
    26: "00ff00 0000a0 ffd8ff ff0000 ffff00 606060 ff69b4 800080 00bfff 004080 40e0d0 008040 "
    "ffffff ff6347 fa8072 db7093 ffa500 f5deb3 00ffff c0c0c0 c0ff80 ffb6c1 00ff7f 010101 ff007f",
}


def colours_of(hexadecimal: str) -> list[Colour]:
    """The colours in text such as `"ff0000 00ff00"`."""
    return [(red, green, blue) for red, green, blue in map(bytes.fromhex, hexadecimal.split())]


def gradient(first: Colour, last: Colour, states: int) -> list[Colour]:
    """Colours for all the states but 0, in even steps from the first colour to the last."""
    # There are `states - 1` colours, and one step fewer between them. A lone colour is `first`.
    steps = max(states - 2, 1)
    colours = []
    for step in range(states - 1):
        red, green, blue = (
            int(start + (end - start) * step / steps + 0.5)
            for start, end in zip(first, last, strict=True)
        )
        colours.append((red, green, blue))
    return colours


def default_colours(states: int, *, has_marks: bool = False) -> list[Colour]:
    """The colour of each state, where no rule file says otherwise."""
    if has_marks:
        return [_BACKGROUND, *colours_of(_MARK_COLOURS[states])]
    if states == 2:
        return [_BACKGROUND, _WHITE]
    return [_BACKGROUND, *gradient(_RED, _YELLOW, states)]
