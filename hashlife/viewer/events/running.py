"""The events that move in time, and those of Undo and Redo."""

from ... import parse_number
from ..tab import Tab
from .words import unknown_event


def on_time(tab: Tab, event: list[object]) -> None:
    if event == ["undo"] and tab.hand.piece:
        tab.hand.put_back()
        return
    tab.hand.put_back_if_lifted()
    player = tab.player
    match event:
        case ["play"] if not player.is_playing:
            player.play()
        case ["play" | "stop"]:
            player.stop()
        case ["next"]:
            player.go_by(1)
        case ["step"]:
            player.go_by(player.step)
        case ["back"]:
            player.go_by(-player.step)
        case ["faster"]:
            player.speed_up()
        case ["slower"]:
            player.slow_down()
        case ["by", str(text)]:
            player.set_step(parse_number(text))
        case ["hyperspeed"]:
            player.toggle_hyperspeed()
        case ["trails"]:
            player.toggle_trails()
        case ["reset"]:
            tab.jump(player.first_generation)
        case ["go", str(text)] if text.lstrip().startswith(("+", "-")):
            tab.jump(player.generation + parse_number(text))
        case ["go", str(text)]:
            tab.jump(parse_number(text))
        case ["undo"]:
            tab.undo_or_redo(player.undo)
        case ["redo"]:
            tab.hand.put_back()
            tab.undo_or_redo(player.redo)
        case _:
            raise unknown_event()
