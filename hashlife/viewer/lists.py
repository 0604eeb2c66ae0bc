"""The lists of buttons that depend on what is open: tabs, states, and patterns to choose from.

Each button is a dictionary, with a `label` and the `event` that it sends. It may also have a
`title` for its tooltip, a `swatch` that is a CSS background, and the event of a second button that
is to `close` it.
"""

import base64
import dataclasses
import io

from .. import Pattern, Rule, render
from .transfer import Collection
from .workspace import Workspace

Button = dict[str, str]

# Only this many of a zip's patterns are listed, as the list goes with every reply.
_MOST_MEMBERS = 1000

# In a rule with more states than this, the palette has their numbers in place of their names.
_MOST_NAMED_STATES = 8

_ICON_PIXELS = 32


def tabs(workspace: Workspace) -> list[Button]:
    labels = workspace.labels()
    return [
        {
            "label": labels[tab],
            "title": labels[tab],
            "event": f"tabs show {tab.number}",
            "close": f"tabs close {tab.number}",
        }
        for tab in workspace.tabs
    ]


def closed_tabs(workspace: Workspace) -> list[Button]:
    """The tabs that can be opened again, with the one that was closed last at the top."""
    labels = workspace.labels()
    buttons = []
    for tab in reversed(workspace.closed_tabs):
        label = f"{labels[tab]}, with your edits" if tab.player.edits else labels[tab]
        buttons.append({"label": label, "event": f"tabs show {tab.number}"})
    return buttons


def members(collection: Collection) -> list[Button]:
    listed = collection.members[:_MOST_MEMBERS]
    return [{"label": name, "event": f"file member {index}"} for index, name in enumerate(listed)]


def heading_of_members(collection: Collection) -> str:
    count = len(collection.members)
    if count > _MOST_MEMBERS:
        return f"The first {_MOST_MEMBERS:,} of the {count:,} patterns in {collection.file_name}"
    return f"The {count:,} patterns in {collection.file_name}"


def palette(rule: Rule, theme: render.Theme) -> list[Button]:
    """The states that can be drawn."""
    if rule.has_icons and theme.icons:
        swatches = _icons(rule, theme)
    else:
        swatches = [f"rgb({red} {green} {blue})" for red, green, blue in theme.colours_of(rule)]
    names = rule.state_names
    buttons = []
    for state in range(1, rule.states):
        name = names.get(state, str(state))
        button = {
            "label": name if rule.states <= _MOST_NAMED_STATES else str(state),
            "title": name,
            "event": f"pointer state {state}",
            "swatch": swatches[state],
        }
        buttons.append(button)
    return buttons


def _icons(rule: Rule, theme: render.Theme) -> list[str]:
    """The picture of each state, as a CSS background."""
    side = _ICON_PIXELS
    row_of_states = Pattern.from_array([list(range(rule.states))], rule.on_plane)
    canvas = render.Canvas(size=(side * rule.states, side), zoom=side)
    image = render.paint(row_of_states, canvas, theme=dataclasses.replace(theme, grid=False))
    swatches = []
    for left in range(0, image.width, side):
        file = io.BytesIO()
        image.crop((left, 0, left + side, side)).save(file, "PNG")
        swatches.append(f"url(data:image/png;base64,{base64.b64encode(file.getvalue()).decode()})")
    return swatches
