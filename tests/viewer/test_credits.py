"""The name, author and description that the viewer saves."""

import hashlife
from visitor import Visitor

CREDITED = b"#N Quad\n#O Its author\n#C Found in a soup.\nx = 2, y = 2\n2o$2o!"
ADD_A_GLIDER = "view locate 100,0", "cells catalogue glider", "piece drop"


def saved(visitor):
    """The name and comments of a download, which must also be those that Python is given."""
    visitor.do("file download rle")
    pattern = visitor.last_export()
    assert (pattern.name, pattern.comments) == (visitor.pattern.name, visitor.pattern.comments)
    return pattern.name, pattern.comments


def test_what_is_built_has_none_of_its_first_pieces_credits():
    gun = hashlife.load("gosper-gun")
    visitor = Visitor("gosper-gun")
    assert saved(visitor) == (gun.name, gun.comments)
    visitor.do(*ADD_A_GLIDER)
    assert saved(visitor) == (None, ())
    visitor.do("time undo")
    assert saved(visitor) == (gun.name, gun.comments)

    visitor.do("tabs new", "cells paste", content=CREDITED)
    assert saved(visitor) == ("Quad", ("Author: Its author", "Found in a soup."))
    visitor.do(*ADD_A_GLIDER)
    assert saved(visitor) == (None, ())


def test_a_files_notes_stay_as_a_quotation():
    visitor = Visitor(hashlife.loads(CREDITED))
    quotation = ("Edited from Quad, by Its author, whose notes were:", "Found in a soup.")
    for _ in range(2):
        visitor.do(*ADD_A_GLIDER, "time next", "pointer all", "piece flip_x")
        assert saved(visitor) == (None, quotation)
        visitor.do("file open again.rle", content=visitor.pattern.dumps().encode())


def test_typed_credits_hold_in_every_generation_and_edit():
    visitor = Visitor("gosper-gun")
    visitor.do(["time", "go", "30"], ["credits", "name", "Two streams"], "panel save")
    visitor.do(["credits", "description", "One\n\nx = 3, y = 3\x1b"], "time reset", *ADD_A_GLIDER)
    name, comments = saved(visitor)
    assert name == "Two streams"
    assert (comments[:2], len(comments)) == (("One", ""), 3)
    visitor.do(["credits", "author", "A\nteacher"], "time next")
    _, comments = saved(visitor)
    assert comments[0] == "Author: A teacher"
    assert [edit.name for edit in visitor.edits] == ["Two streams"]
    visitor.do("tabs new")
    assert saved(visitor) == (None, ())


def test_an_author_can_have_their_own_credits_back():
    original = hashlife.loads(CREDITED)
    visitor = Visitor(original)
    visitor.do(*ADD_A_GLIDER, "panel save")
    assert "restore" in visitor.status["shown"]
    visitor.do("credits restore")
    assert "restore" not in visitor.status["shown"]
    assert saved(visitor) == (original.name, original.comments)


def test_credits_do_not_pass_between_an_original_and_its_edit():
    gun = hashlife.load("gosper-gun")
    visitor = Visitor("gosper-gun")
    visitor.do(["credits", "name", "Mine"], "credits restore", *ADD_A_GLIDER)
    assert saved(visitor) == (None, ())
    visitor.do(["credits", "author", "A teacher"], "time undo")
    assert saved(visitor) == (gun.name, gun.comments)
    visitor.do("time redo")
    assert saved(visitor) == (None, ("Author: A teacher",))
