"""All that the viewer knows: the patterns that are open, and what they share.

Each open pattern has a *tab*, and one tab is on show. An *edit* is a pattern that was drawn or
pasted, and so may be in no file. A closed tab can be opened again, and is never forgotten if it
holds an edit. A *job* is long work in another thread.
"""

import itertools

from .. import ArgumentError, Pattern
from . import editing, transfer
from .jobs import JobList
from .settings import Settings
from .tab import Tab
from .versions import Version

# This many closed tabs are kept, besides those that hold edits.
_MOST_CLOSED_TABS = 10


class Workspace:
    """The whole state of one viewer. The page's events change it, and `catch_up` lets time pass.

    Args:
        at: the generation to go to at once, if it is not the pattern's own.
    """

    def __init__(self, pattern: Pattern, at: int | None = None) -> None:
        self.settings = Settings()
        self.screen_size = (1, 1)
        """The width and height of the page's picture, in pixels."""
        self.is_screen_fine = False
        """Whether the screen has several dots along each of those pixels."""
        self.notices: list[str] = []
        """Messages for the user that have not yet been sent."""
        self.exports: list[transfer.Export] = []
        """The files and texts that are waiting to be sent to the page."""
        self.copied: Pattern | None = None
        """The cells that were last copied or cut."""
        self.collection: transfer.Collection | None = None
        """The zip of several patterns that was last opened, from which the user may choose."""
        self._jobs = JobList()
        self._tab_numbers = itertools.count(1)
        self.tab = self._new_tab(pattern, is_only_copy=False)
        """The tab that is on show."""
        self.tabs = [self.tab]
        self.closed_tabs: list[Tab] = []
        """The tabs that can be opened again, in the order in which they were closed."""
        if at is not None:
            # `replace` is called only to check `at`, so that a bad one fails here and not in a job.
            self.tab.player.go_to(pattern.replace(generation=at).generation)
            self.tab.player.drive(self.make_room)

    def _new_tab(self, pattern: Pattern, *, is_only_copy: bool) -> Tab:
        return Tab(
            next(self._tab_numbers),
            Version.opened(pattern, is_only_copy=is_only_copy),
            self._jobs,
            self.settings,
            self.notices,
        )

    def stop(self) -> None:
        """Stops all work, for good."""
        for tab in self.tabs:
            tab.stop()
        self._jobs.cancel_all()

    def catch_up(self, *, is_last: bool = False) -> None:
        """Lets time pass for the tab on show. See `Tab.catch_up`."""
        self.tab.viewport.resize(*self.screen_size)
        self.tab.catch_up(self.make_room, is_last=is_last)

    # Opening, showing and closing tabs

    def add_tab(self, pattern: Pattern, *, is_only_copy: bool = False) -> None:
        """Shows a pattern in a new tab. `is_only_copy` says that it may be in no file."""
        self.show(self._new_tab(pattern, is_only_copy=is_only_copy))

    def open(self, pattern: Pattern, *, is_only_copy: bool = False) -> None:
        """Shows a pattern in a new tab, or in the one on show if that has never been used."""
        if self.tab.is_blank:
            self.tab.open(pattern, is_only_copy=is_only_copy)
        else:
            self.add_tab(pattern, is_only_copy=is_only_copy)

    def show(self, tab: Tab) -> None:
        """Puts a tab on show. It may be a new one, or one that was closed."""
        if tab in self.closed_tabs:
            self.closed_tabs.remove(tab)
        if tab not in self.tabs:
            self.tabs.append(tab)
        if tab is not self.tab:
            self.tab.leave()
            self.tab = tab

    def neighbour(self, offset: int) -> Tab:
        """The tab that is so many places to the right of the one on show, going round the ends."""
        return self.tabs[(self.tabs.index(self.tab) + offset) % len(self.tabs)]

    def tab_numbered(self, number: str) -> Tab:
        for tab in (*self.tabs, *self.closed_tabs):
            if str(tab.number) == number:
                return tab
        raise ArgumentError("that pattern is no longer held; open it again")

    def close(self, tab: Tab) -> None:
        """Closes a tab. If it was the only one, an empty pattern takes its place."""
        if tab not in self.tabs:
            return
        if self.tabs == [tab]:
            self.add_tab(editing.blank_like(tab.player.scene.pattern))
        elif tab is self.tabs[-1] and tab is self.tab:
            self.show(self.neighbour(-1))
        elif tab is self.tab:
            self.show(self.neighbour(1))
        tab.stop()
        self.tabs.remove(tab)
        if not tab.is_blank:
            self.closed_tabs.append(tab)
        if tab.player.edits:
            self.notices.append("Your edits are kept. To have the pattern back, look under Open")
        self._forget_closed_tabs(keep=_MOST_CLOSED_TABS)

    def _forget_closed_tabs(self, *, keep: int) -> bool:
        """Forgets all but the last few closed tabs that have no edits. Says whether any went."""
        unedited = [tab for tab in reversed(self.closed_tabs) if not tab.player.edits]
        forgotten = unedited[keep:]
        for tab in forgotten:
            self.closed_tabs.remove(tab)
        return bool(forgotten)

    def labels(self) -> dict[Tab, str]:
        """A different name for every tab, open or closed."""
        tabs = sorted([*self.tabs, *self.closed_tabs], key=lambda tab: tab.number)
        titles = [tab.player.title or "Untitled" for tab in tabs]
        return dict(zip(tabs, transfer.told_apart(titles, separator=" "), strict=True))

    # What must not be lost, and what can be

    @property
    def edits(self) -> list[Version]:
        """The last version of each pattern that was pasted or drawn on, oldest first."""
        edits = [edit for tab in (*self.tabs, *self.closed_tabs) for edit in tab.player.edits]
        return sorted(edits, key=lambda version: version.serial)

    def make_room(self) -> bool:
        """Forgets all that can be computed or opened again, and says whether there was any."""
        has_freed = self._forget_closed_tabs(keep=0)
        for tab in (*self.tabs, *self.closed_tabs):
            if tab.player.make_room():
                has_freed = True
        return has_freed
