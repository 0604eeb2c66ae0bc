"""One open pattern, with its own history, view and selection.

- The *player* has the *scene*, which is the generation on show with its measurements. It reaches
  another generation by a *job*, which is long work in another thread.
- The *viewport* has the camera. To *fit* the camera is to make it show the whole pattern.
- The *hand* has the selection, and any *piece*. That is some cells that float over the pattern
  until they are dropped, having been pasted or *lifted* from the selection.
- The *pointer* has the tool, and turns pressing and dragging into changes of those three.
- The *inquiries* are jobs that identify the pattern, find its motion, or fill in its graph.
"""

from collections.abc import Callable

from .. import Pattern
from .hand import Hand
from .history import Action
from .inquiries import Inquiries
from .jobs import JobList
from .player import Player
from .pointer import Pointer
from .scene import Scene
from .settings import Settings
from .versions import Version
from .viewport import Viewport


class Tab:
    """One open pattern.

    Args:
        number: what the page calls the tab in its events.
        first: the pattern to begin with.
        jobs: the jobs of all the tabs, which may share an engine.
        notices: the list of messages for the user, which all the tabs add to.
    """

    def __init__(
        self, number: int, first: Version, jobs: JobList, settings: Settings, notices: list[str]
    ) -> None:
        self.number = number
        self.player = Player(first, jobs, notices)
        self.viewport = Viewport()
        self.hand = Hand(self.player, settings)
        self.pointer = Pointer(self.player, self.viewport, self.hand)
        self.inquiries = Inquiries(self.player, jobs)
        self.was_inquiring = False
        """Whether an inquiry was still running when `catch_up` last began."""
        self.must_fit = True
        """While this is set, the camera is fitted to whatever is shown.

        It is cleared once the player reaches the generation that it wants.
        """
        # If this is set when the player reaches that generation, and the pattern is out of sight,
        # the camera is fitted to it.
        self._must_keep_sight = False
        self._jobs = jobs
        self._settings = settings

    @property
    def is_blank(self) -> bool:
        """Whether the tab has no cells, and nothing has been done in it."""
        history = self.player.history
        return not (self.player.scene.pattern or history.done or history.undone)

    def readable_scene(self) -> Scene:
        """The scene on show, made ready to be read without waiting for any job.

        Threads take turns with an engine. So while a job runs, the scene's `readable` pattern is a
        copy in another engine, if there is the memory for one.
        """
        if not self._jobs.have_all_ended():
            self.player.scene.copy_to_own_engine()
        return self.player.scene

    def open(self, pattern: Pattern, *, is_only_copy: bool = False, is_piece: bool = False) -> None:
        """Shows another pattern in place of this one, and resets the tools and the camera.

        `Version.opened` explains the keywords.
        """
        self.player.open(Version.opened(pattern, is_only_copy=is_only_copy, is_piece=is_piece))
        self.hand.empty()
        self.pointer.end_gesture()
        self.pointer.tool = "move"
        self.must_fit = True
        if self.viewport.mode == "follow":
            self.viewport.mode = "still"

    def leave(self) -> None:
        """Pauses, as another tab is to be shown. A jump to a far generation goes on meanwhile."""
        self.pointer.end_gesture()
        if self.player.is_playing:
            self.player.stop_here()

    def stop(self) -> None:
        """Stops all the tab's work."""
        self.player.stop_here()
        self.inquiries.cancel_all()

    def catch_up(self, make_room: Callable[[], bool], *, is_last: bool) -> None:
        """Collects the results of jobs, starts any that are needed, and moves the camera.

        Args:
            make_room: frees some memory, and says whether it could.
            is_last: whether all the events of the page's request have been carried out. Only then
                does a playing pattern take a step, so that a request gets at most one. The camera
                also waits until then to suit a new size of screen, because those events refer to
                the picture that the user saw.
        """
        # An inquiry may end at any moment, so we note whether it is running before we look for its
        # answer. In the other order it could end between the two. The reply to the page would then
        # lack the answer, and yet say that there is nothing more to wait for.
        self.was_inquiring = self.inquiries.is_busy
        awaits_motion = self.viewport.mode == "follow" and self.inquiries.is_seeking_motion

        self.player.drive(make_room, may_play=is_last)
        scene = self.player.scene
        self.viewport.keep_up(scene, self.inquiries.motion)
        if is_last and not self.pointer.gesture:
            self.viewport.suit_new_size(self.hand.box, scene)
        # A camera that follows the pattern may be off it merely because its motion is not yet
        # known. So the pattern is not judged to be lost until that inquiry has ended too.
        has_arrived = not self.player.job and not awaits_motion
        is_lost = has_arrived and self._must_keep_sight and not self.viewport.has_sight_of(scene)
        if self.must_fit or is_lost:
            self.viewport.fit(scene)
        if has_arrived:
            self.must_fit = False
            self._must_keep_sight = False
        self.inquiries.fill_graph(is_shown=self._settings.shows_graph)

    def jump(self, generation: int) -> None:
        """Goes to a generation. If the pattern is in sight now, the camera keeps it in sight."""
        self._must_keep_sight = self.viewport.has_sight_of(self.readable_scene())
        self.player.go_to(generation)

    def undo_or_redo(self, method: Callable[[], Action | None]) -> None:
        """Calls the player's `undo` or `redo`, and decides what the camera is to do about it."""
        self.pointer.end_gesture()
        had_sight = self.viewport.has_sight_of(self.readable_scene())
        had_chosen_cells = self.hand.split is not None
        action = method()  # This is the kind of action that was undone or redone, if any was.
        self.must_fit = action == "open"
        # If it was an edit, the camera stays, so that the user sees what has changed.
        self._must_keep_sight = had_sight and action != "edit"
        if action == "edit" and had_chosen_cells:
            # The cells may have left the rectangle, and to nudge it would then tear them apart.
            self.hand.selection = None
