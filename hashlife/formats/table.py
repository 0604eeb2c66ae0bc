"""Every format, as one record each."""

from collections.abc import Callable
from typing import NamedTuple

from ..tree.quadtree import Tree
from . import apgcode, dblife, life105, life106, macrocell, mcell, plaintext, rle, rle_writer
from .picture import may_be_row
from .text.document import Document
from .text.notes import Notes


class Writer(NamedTuple):
    write: Callable[[Tree, Notes, Callable[[bytes], object]], None]
    """Passes the file to its last argument, a piece at a time."""
    estimate_bytes: Callable[[Tree, int], int]
    """Roughly the size of the file. A bound under the given size need not be refined."""


class Format(NamedTuple):
    title: str
    """What messages call it."""
    read: Callable[[Document, int], Tree]
    """Given the offset of the header or first cells. It leaves the notes in the document."""
    signature: str | None = None
    """A regular expression for the start of its header, in any letter case."""
    begins_cells: Callable[[str], bool] | None = None
    """Whether a line may be its first of cells, if the header may be left out."""
    suffixes: tuple[str, ...] = ()
    """Without the dot, the usual one first. Each is also a name for `format=`."""
    other_names: tuple[str, ...] = ()
    writer: Writer | None = None
    holds_states: bool = False


RLE = Format(
    "RLE",
    rle.read,
    signature=r"x\s*=",
    begins_cells=rle.begins_cells,
    suffixes=("rle",),
    writer=Writer(rle_writer.write, rle_writer.estimate_bytes),
    holds_states=True,
)
MACROCELL = Format(
    "macrocell",
    macrocell.read,
    signature=r"\[M[12]\]",
    suffixes=("mc",),
    other_names=("macrocell",),
    writer=Writer(macrocell.write, macrocell.estimate_bytes),
    holds_states=True,
)
PLAINTEXT = Format(
    "plaintext",
    plaintext.read,
    begins_cells=may_be_row,
    suffixes=("cells",),
    other_names=("plaintext",),
    writer=Writer(plaintext.write, plaintext.estimate_bytes),
)
LIFE_106 = Format(
    "Life 1.06",
    life106.read,
    signature=r"#\s*Life\s*1\.06",
    begins_cells=life106.begins_cells,
    suffixes=("lif", "life"),
    other_names=("life106",),
    writer=Writer(life106.write, life106.estimate_bytes),
)
LIFE_105 = Format("Life 1.05", life105.read, signature=r"#\s*Life\s*1\.05")
APGCODE = Format("apgcode", apgcode.read, begins_cells=apgcode.is_code)
DBLIFE = Format("dblife", dblife.read, begins_cells=dblife.begins_cells)
MCELL = Format("MCell", mcell.read, signature="#MCell", suffixes=("mcl",))

# Of two whose first cells fit a line, the later is meant: much else looks like RLE.
FORMATS = (RLE, MACROCELL, DBLIFE, PLAINTEXT, LIFE_106, LIFE_105, APGCODE, MCELL)
