"""The controller in words: all that the page shows around the picture."""

from .. import Box, format_number
from .camera import Camera
from .controller import Controller
from .credits import Credits
from .player import RATES

# A number is shortened on the screen beyond so many digits, and is whole in the About panel.
_SHOWN_DIGITS, _ALL_DIGITS = 40, 40_000

# A leap that is briefer than this is not worth a bar.
_BAR_SECONDS = 0.4

_LAST_PLAIN_POWER = 13
_MOST_COMMENT_CHARACTERS = 200_000


def status_of(controller: Controller) -> dict[str, object]:
    """`texts` and `tables` fill the elements of those names, `shown` are the parts that are not
    hidden, and `pressed` and `disabled` are controls, by their events."""
    player, pointer, inquiries = controller.player, controller.pointer, controller.inquiries
    scene, camera, selection = player.scene, controller.viewport.camera, pointer.selection
    leap = player.leap if player.leap and player.leap.elapsed > _BAR_SECONDS else None
    under, piece, rule = pointer.under, pointer.piece, scene.pattern.rule
    credited = player.line.credited(scene.pattern)
    texts = {
        "name": credited.name or "Untitled",
        "generation": _number(player.generation),
        "population": _number(scene.population),
        "rule": rule,
        "step": _number(player.step),
        "rate": f"{RATES[player.slowness]} a second" * bool(player.slowness),
        "play": "Pause" if player.is_playing else "Play",
        "scale": _scale(camera),
        "pointer": f"x {_number(under.x)}   y {_number(under.y)}",
    }
    status: dict[str, object] = {"texts": texts, "tool": pointer.tool, "theme": controller.theme}
    if has_palette := rule.states > 2 and pointer.tool == "draw" and not piece:
        names, colours = rule.state_names, rule.colours
        status["palette"] = [[n, names.get(n, str(n)), colours[n]] for n in range(1, rule.states)]
    if piece:
        texts["piece"] = _rectangle(frame := piece.frame.shift(under.x, under.y), _SHOWN_DIGITS)
        status["outline"] = _outline(camera, frame)
    if selection:
        count = controller.readable_scene().population_in(selection)
        texts["selection"] = f"{_number(count)} alive in {_rectangle(selection, _SHOWN_DIGITS)}"
        status["outline"] = _outline(camera, selection)
    if leap:
        verb = "Stopping at" if leap.is_cancelled else "At"
        reached, target = (format_number(n, digits=21) for n in (leap.reached, leap.target))
        texts["progress"] = f"{verb} generation {reached} of {target}, {leap.elapsed:.0f} s"
        status["progress"] = (leap.reached - leap.first) / max(leap.target - leap.first, 1)
    if controller.shows_graph:
        status["graph"] = inquiries.graph()
    if controller.panel == "about":
        texts["comments"] = "\n".join(credited.comments)[:_MOST_COMMENT_CHARACTERS]
        status["tables"] = {"facts": _facts(controller, under), "identity": inquiries.identity()}
    can_edit_credits = can_restore_credits = False
    if controller.panel == "save":
        credits, opened_with = Credits.of(credited), player.line.opening.credits
        can_restore_credits = any(opened_with) and credits != opened_with
        # To edit a text that was cut short would lose the rest.
        can_edit_credits = sum(map(len, credits)) <= _MOST_COMMENT_CHARACTERS
        if can_edit_credits:
            texts |= {f"credits-{field}": text for field, text in credits._asdict().items()}

    shown = {
        controller.panel: True,
        "graph": controller.shows_graph,
        "credits": can_edit_credits,
        "restore": can_restore_credits,
        "selection": selection,
        "piece": piece,
        "pasted": piece and piece.open_instead,
        "palette": has_palette,
        "trails": rule.states == 2,
        "progress": leap,
        "identifying": inquiries.is_identifying,
    }
    pressed = {
        f"pointer {pointer.tool}": True,
        f"view {controller.viewport.mode}": True,
        f"panel {controller.panel}": True,
        f"pointer state {pointer.state}": True,
        "panel graph": controller.shows_graph,
        "trails": player.has_trails,
        "theme": controller.theme == "light",
        "time hyperspeed": player.has_hyperspeed,
    }
    is_at_start = player.generation == player.first_generation and player.wanted is None
    disabled = {
        "time reset": is_at_start,
        "time back": is_at_start,
        "time undo": not player.history.done,
        "time redo": not player.history.undone,
        "panel identify": inquiries.is_identifying,
    }
    for key, choices in (("shown", shown), ("pressed", pressed), ("disabled", disabled)):
        status[key] = [name for name, holds in choices.items() if name and holds]
    is_asking = controller.is_inquiring or inquiries.is_busy
    is_waiting = player.leap or player.wanted is not None or is_asking
    status["hurry"] = "playing" if player.is_playing else "waiting" if is_waiting else None
    return status


def _number(number: int) -> str:
    return format_number(number, digits=_SHOWN_DIGITS)


def _scale(camera: Camera) -> str:
    if camera.pixel_cells > 1:
        power = camera.pixel_cells.bit_length() - 1
        side = f"{1 << power:,}" if power <= _LAST_PLAIN_POWER else f"2^{power}"
        return f"1 pixel = {side} × {side} cells"
    return f"1 cell = {camera.cell_pixels} pixel{'s' * (camera.cell_pixels > 1)}"


def _rectangle(box: Box, digits: int) -> str:
    x, y, width, height = (format_number(number, digits=digits) for number in box)
    return f"{width} × {height} at x {x}, y {y}"


def _outline(camera: Camera, box: Box) -> list[int]:
    """Its left, top, right and bottom in pixels, with any far edge just off the screen."""
    x, y, width, height = camera.pixels_over(box)
    edges = zip((x, y, x + width, y + height), (camera.width, camera.height) * 2, strict=True)
    return [min(max(edge, -2), side + 2) for edge, side in edges]


def _facts(controller: Controller, under: Box) -> dict[str, str]:
    scene, selection = controller.player.scene, controller.pointer.selection
    numbers = under.x, under.y, scene.pattern.generation, scene.population
    x, y, generation, population = (format_number(n, digits=_ALL_DIGITS) for n in numbers)
    facts = {
        "rule": scene.pattern.rule,
        "generation": generation,
        "population": population,
        "bounding box": _rectangle(scene.box, _ALL_DIGITS) if scene.box else "empty",
    }
    if selection:
        facts["selection"] = _rectangle(selection, _ALL_DIGITS)
        facts["alive in it"] = format_number(scene.population_in(selection), digits=_ALL_DIGITS)
    if max(abs(under.x), abs(under.y)) >= 10**_SHOWN_DIGITS:
        facts["pointer"] = f"x {x}, y {y}"
    return facts
