"""The *spare copies* that the page keeps, as files that it can still offer if the server stops.

There is one of each *edit*, which is the last version of a pattern that was drawn or pasted, and
one of the generation that was last shown while paused. Each has a *key*, which changes whenever its
file would. The page says which keys it has, so that no copy is sent twice.
"""

import contextlib
from typing import NamedTuple

from .. import LimitError, Pattern, collect_warnings
from . import transfer
from .credits import Credits
from .workspace import Workspace

# The page has copies of only the latest edits, as each may take megabytes.
_MOST_EDITS = 20

_SHOWN = "shown"


class _Spare(NamedTuple):
    key: str
    pattern: Pattern
    stem: str
    """The name of its file, without the suffix."""


def renew_spares(workspace: Workspace, held: list[object], *, is_quiet: bool) -> list[object]:
    """Exports the copies that the page lacks, and returns the keys of all that it is to keep.

    Nothing is renewed during a job, play or a drag. Otherwise an edit is copied at once, but the
    generation on show waits until the request `is_quiet`, which means that it has no events.
    """
    tab = workspace.tab
    if tab.player.job or tab.player.is_playing or tab.pointer.gesture:
        return held
    spares = _spares_of_edits(workspace)
    keys: list[object] = []
    if is_quiet:
        spares += _spare_of_scene(workspace)
    else:
        keys += [key for key in held if str(key).startswith(_SHOWN)]
    for spare in spares:
        keys.append(spare.key)
        if spare.key not in held:
            _export(workspace, spare)
    return keys


def _spares_of_edits(workspace: Workspace) -> list[_Spare]:
    edits = workspace.edits[-_MOST_EDITS:]
    spares = []
    for version, stem in zip(edits, transfer.stems_of_edits(edits), strict=True):
        pattern = version.credited(version.origin)
        spares.append(_Spare(_key("edit", version.serial, pattern), pattern, stem))
    return spares


def _spare_of_scene(workspace: Workspace) -> list[_Spare]:
    """The copy of the generation on show. There is none if that is empty, or is itself an edit."""
    player = workspace.tab.player
    scene = player.scene
    is_edit = player.version.is_only_copy and scene.pattern is player.version.origin
    if is_edit or not scene.bounding_box:
        return []
    pattern = player.version.credited(scene.readable)
    stem = transfer.file_stem(player.title, player.generation)
    return [_Spare(_key(_SHOWN, scene.serial, pattern), pattern, stem)]


def _key(kind: str, serial: int, pattern: Pattern) -> str:
    # The serial stands for the cells. The name, author and description may change without them.
    return f"{kind} {serial} {hash(Credits.of(pattern))}"


def _export(workspace: Workspace, spare: _Spare) -> None:
    # The user has not asked for this copy, and so is not told if it fails or brings a warning.
    with contextlib.suppress(LimitError), collect_warnings():
        export = transfer.exported(spare.pattern, spare.stem, "mc", "spare")
        workspace.exports.append(export._replace(key=spare.key))
