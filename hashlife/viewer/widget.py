"""The viewer in a notebook. Importing this needs the extra `notebook`."""

import zlib

from .. import Box, HashlifeError, Pattern
from . import page
from .session import Session

try:
    from anywidget import AnyWidget
except ImportError:
    raise HashlifeError(
        "a notebook's viewer needs anywidget, which is not installed; in hashlife's source folder, "
        "run pip install -e '.[notebook]', and reload the notebook's page"
    ) from None

# The largest file that the page may send. Jupyter's server drops a connection that sends it over
# 10 MiB at once.
_MOST_FILE_BYTES = 8 << 20


class Widget(AnyWidget):
    """The viewer that `Pattern.view` returns, which a notebook displays."""

    # anywidget takes the front end from these two names.
    _esm = page.script("widget.js", _MOST_FILE_BYTES)
    _css = page.style()

    def __init__(self, pattern: Pattern) -> None:
        self._session = Session(pattern)
        super().__init__()
        self.on_msg(self._answer)

    @property
    def pattern(self) -> Pattern:
        """The pattern now shown. Setting it opens another in its place."""
        return self._session.pattern

    @pattern.setter
    def pattern(self, pattern: Pattern) -> None:
        self._session.open(pattern)
        self.send({"changed": True})  # This tells the page to refresh itself.

    @property
    def selection(self) -> Box | None:
        """The rectangle now selected, whose cells are `pattern.crop(selection)`."""
        return self._session.selection

    def _answer(
        self, widget: object, request: dict[str, object], buffers: list[memoryview]
    ) -> None:
        """Replies to a request from the page. `buffers` holds any file that came with it."""
        reply = self._session.exchange(request, b"".join(buffers))
        # A notebook may display the widget in several places, and each of those hears every reply.
        # So each puts a ticket in its request, and knows its own reply by finding the ticket there.
        fields = reply.fields | {"ticket": request.get("ticket")}
        # The notebook's kernel may be far from the browser, so the buffers are compressed.
        self.send(fields, [zlib.compress(buffer, zlib.Z_BEST_SPEED) for buffer in reply.buffers])

    def close(self) -> None:
        self._session.close()
        super().close()

    def __repr__(self) -> str:
        return f"<Viewer of {self.pattern!r}>"
