"""The text of a file that is being read: its lines, and how to say where it is wrong.

A place in the text is always given as an *offset*, in bytes from the start. Line numbers are worked
out only when a message needs one.
"""

import contextlib
import re
from collections.abc import Iterator

from ...errors import FormatError, LimitError, MemoryLimitError, TimeLimitError
from ...support.budget import check_deadline
from ...support.quantities import LIMIT, LIMIT_LOG2, MOST_DIGITS
from ...support.warning import warn
from ...support.wording import from_digits, quoted

_LINE_AFTER_INDENT = re.compile(rb"[^ \t\n][^\n]*")

# While lines are read, the deadline is checked this often.
_BYTES_BETWEEN_CHECKS = 1 << 16

# A generation or a coordinate may have commas between its thousands.
_WHOLE_NUMBER = r"[+-]?(\d+|\d{1,3}(,\d{3})+)"

# A message quotes this much of a line. One more character is decoded, to show whether the line goes
# on, and a character takes at most four bytes.
_QUOTED_CHARACTERS = 40
_QUOTED_BYTES = 4 * (_QUOTED_CHARACTERS + 1)


class FileText:
    """A file's text, in UTF-8 with line feeds for line ends. `label` is what messages call it.

    Some methods return a FormatError, which the caller must raise.
    """

    def __init__(self, data: bytes, label: str) -> None:
        self.data = data
        self.label = label

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str]]:
        """Yields the offset and text of each line that is not blank, without the spaces around it.

        No line that is yielded is empty, so `line[0]` is always safe.
        """
        if end is None:
            end = len(self.data)
        next_check = start + _BYTES_BETWEEN_CHECKS
        for match in _LINE_AFTER_INDENT.finditer(self.data, start, end):
            offset = match.start()
            if offset > next_check:
                next_check = offset + _BYTES_BETWEEN_CHECKS
                check_deadline()
            line = match[0].decode(errors="replace")
            # A line of rarer white space, such as a form feed, would be stripped to nothing. So
            # such a line is left as it is.
            yield offset, line.rstrip() or line

    def line_end(self, offset: int) -> int:
        """The offset of the end of the line that holds this offset."""
        end = self.data.find(b"\n", offset)
        return len(self.data) if end < 0 else end

    def lines_between(self, earlier: int, later: int) -> int:
        """The number of lines between the two different lines that hold these offsets."""
        return self.data.count(b"\n", earlier, later) - 1

    def number(self, offset: int, text: str) -> int:
        """Reads `text`, which is from the line at this offset, as a generation or a coordinate."""
        is_plain = text.isascii() and text.isdigit()  # This is far quicker than the pattern.
        if not is_plain and not re.fullmatch(_WHOLE_NUMBER, text, re.ASCII):
            raise self.fault(offset, f"{quoted(text)} is not a whole number; correct it")
        digits = text.replace(",", "")
        if len(digits) <= MOST_DIGITS:
            number = from_digits(digits)
            if abs(number) <= LIMIT:
                return number
        raise LimitError(f"{self.where(offset)}: a number is beyond the limit of 2^{LIMIT_LOG2}")

    def where(self, offset: int) -> str:
        """The file and line of an offset, as a message gives them."""
        line = self.data.count(b"\n", 0, offset) + 1
        return f"{self.label}, line {line}"

    def quote(self, offset: int) -> str:
        """The text from an offset to the end of its line, quoted and shortened for a message."""
        line, _, _ = self.data[offset : offset + _QUOTED_BYTES].partition(b"\n")
        return quoted(line.decode(errors="replace"), most=_QUOTED_CHARACTERS)

    def warn(self, doubt: str) -> None:
        """Warns with the file's name, followed by a `doubt` such as "may be cut short"."""
        warn(f"{self.label} {doubt}")

    def fault(self, offset: int, cause: str) -> FormatError:
        """An error that names the file, the line and the cause."""
        return FormatError(f"{self.where(offset)}: {cause}")

    def bad_line(self, offset: int, cause: str) -> FormatError:
        """An error that quotes the line, followed by a `cause` such as "is not a row"."""
        return self.fault(offset, f"{self.quote(offset)} {cause}")

    def no_pattern_fault(self, offset: int) -> FormatError:
        return self.fault(offset, f"unknown format: {self.quote(offset)} begins no pattern")

    def second_pattern_fault(self, offset: int) -> FormatError:
        return self.fault(offset, "a second pattern begins here; give one to a file")

    def inclusion_fault(self, offset: int) -> FormatError:
        return self.fault(
            offset,
            "an Xlife '#I' line adds another pattern by name, which is not supported; save the "
            "whole as RLE in Xlife, or put its cells in place of this line",
        )

    @contextlib.contextmanager
    def naming_limits(self) -> Iterator[None]:
        """Adds the file's name to a LimitError from code that knows no file, such as the tree's."""
        try:
            yield
        except (MemoryLimitError, TimeLimitError):
            raise  # Any step of reading may raise these, so `load` adds the name to them.
        except LimitError as error:
            raise LimitError(f"{self.label}: {error}") from None
