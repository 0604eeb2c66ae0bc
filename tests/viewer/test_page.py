"""The page, in Chromium. test_session.py and test_editing.py have the logic behind it."""

import re
import threading
import zipfile

import pytest
from selenium.webdriver import Keys

import hashlife
from browser import LIT_PIXELS_PER_CELL, Page, chromium, needs_chromium, set_screen
from hashlife.viewer import Server
from helpers import CHAOS
from oracles import naive

pytestmark = needs_chromium

# This is the smallest screen on which every control is unfolded, as a larger one takes longer.
WIDTH = 1000
HEIGHT = 600


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def driver(downloads):
    with chromium(downloads, WIDTH, HEIGHT) as driver:
        yield driver


@pytest.fixture
def server():
    with Server(hashlife.Engine(memory="500M", threads=1).load("gosper-gun")) as server:
        yield server


@pytest.fixture
def page(driver, server):
    driver.get(server.address)
    driver.get_log("browser")  # Reading the log empties it.
    yield Page(driver)
    script_errors = [entry for entry in driver.get_log("browser") if entry["source"] != "network"]
    assert script_errors == []


def shape_of(cells):
    return hashlife.Pattern.from_cells(cells).digest


def downloaded(page, path):
    page.wait(path.exists)
    return hashlife.load(path)


def test_gollys_keys_step_zoom_and_pan(page):
    page.press(" ", "+", "+", Keys.TAB, Keys.TAB, "-", Keys.TAB, "[")
    page.settle()
    before = page.live_pixels()
    assert page.text("generation") == "11"
    cells = (before - before.min(axis=0)) // 8  # A cell is now 8 pixels wide.
    assert shape_of(cells) == hashlife.load("gosper-gun")[11].digest
    shift = page.find("canvas").size["height"] // 8
    page.press(Keys.LEFT, Keys.DOWN)
    page.settle()
    assert (page.live_pixels() - before == (shift, -shift)).all()
    page.press("]", "]")
    page.wait(lambda: page.text("scale") == "1 cell = 32 pixels")
    page.press("f")
    page.wait(lambda: page.text("scale") == "1 cell = 16 pixels")


def test_the_buttons_play_and_go_back(page, server):
    page.click("Play")
    page.wait(lambda: server.pattern.generation > 5)
    page.press(Keys.ENTER)
    page.settle()
    paused = server.pattern.generation
    page.click("Back")
    page.wait(lambda: page.text("generation") == f"{paused - 1:,}")
    page.click("Reset")
    page.wait(lambda: page.text("generation") == "0")


def test_a_mistyped_generation_can_be_corrected_without_erasing_cells(page, server):
    page.press("a", "g", "30x", Keys.ENTER)
    page.settle()
    page.press(Keys.BACKSPACE, Keys.ENTER)
    page.wait(lambda: page.text("generation") == "30")
    assert server.pattern == hashlife.load("gosper-gun")[30]


def test_help_lists_every_key_in_groups_beside_the_picture(page):
    assert page.find("canvas").size["height"] > 0.75 * HEIGHT
    page.press("?")
    text = page.wait(lambda: page.find(".help").text)
    assert text.index("Running") < text.index("Enter\nPlay or pause") < text.index("Looking")
    titles = page.driver.execute_script(
        "return [...document.querySelectorAll('[data-keys]')].map((control) => control.title)"
    )
    assert [title for title in titles if title.rpartition(" (")[0] not in text] == []
    page.settle()
    # There is now too little room for the gun at its former size, and all of it is shown smaller.
    assert len(page.live_pixels()) == 36 * (8 - 1) ** 2
    page.press(Keys.ESCAPE)
    page.wait(lambda: not page.find(".help").is_displayed())


def test_the_mouse_and_fingers_pan_and_zoom(page):
    before = page.live_pixels()
    page.drag((0, 0), (37, -11))
    assert (page.live_pixels() - before == (37, -11)).all()
    under = page.text("pointer")
    page.wheel(2, 37, -11)
    assert (page.text("scale"), page.text("pointer")) == ("1 cell = 64 pixels", under)

    page.wheel(-2, 37, -11)
    before = page.live_pixels()
    page.touch("Start", (600, 400))
    page.touch("Move", (650, 400))
    page.touch("End")
    page.wait(lambda: (page.live_pixels() - before == (50, 0)).all())
    page.touch("Start", (400, 400), (800, 400))
    page.touch("Move", (550, 400), (650, 400))
    page.touch("End")
    page.wait(lambda: page.text("scale") == "1 cell = 4 pixels")


def test_going_far_and_downloading_it(page, downloads):
    page.press("g", "1e18", Keys.ENTER)
    page.wait(lambda: page.text("population") == "166,666,666,666,666,713")
    page.press("p")
    page.wait(lambda: "1e18" in page.find(".graph").text)
    page.click("Save")
    page.click("Download as macrocell")
    saved = downloaded(page, downloads / "gosper-glider-gun-1e18.mc")
    assert saved == hashlife.load("gosper-gun")[10**18]


def test_select_copy_and_paste(page, server):
    page.click("Select")
    page.drag((-300, -100), (-250, 100))
    assert page.text("selection").startswith("4 alive in ")
    # As in Safari, a write is allowed only while the click itself is being handled.
    page.driver.execute_script("""
        const write = navigator.clipboard.write.bind(navigator.clipboard);
        navigator.clipboard.writeText = () => Promise.reject();
        navigator.clipboard.write = (items) =>
            window.event?.type === "click" ? write(items) : Promise.reject();
    """)
    page.click("Copy")
    page.wait(lambda: page.find(".message").text.startswith("Copied"))
    page.press_with_ctrl("v")
    page.click("Open instead")
    page.wait(lambda: page.text("population") == "4")
    assert server.pattern.apgcode == "xs4_33"


def take_from_catalogue(page, name):
    page.press("o")
    page.settle()
    page.press(name, Keys.ENTER)
    page.wait(lambda: page.text("piece"))


def hold_at(page, x, y):
    """Puts the pointer on a cell, by the coordinates that the page shows."""
    page.settle()  # A panel may just have closed, and the picture then has a new size and centre.
    page.point(0, 0)
    at_x, at_y = map(int, re.findall(r"-?\d+", page.text("pointer")))
    zoom = int(re.fullmatch(r"1 cell = (\d+) pixels", page.text("scale"))[1])
    page.point((x - at_x) * zoom, (y - at_y) * zoom)


def test_stopping_a_gun_with_an_eater(page, server):
    page.press("[")
    take_from_catalogue(page, "eater")
    hold_at(page, 33, 20)
    page.press("x", "y", ">", ">", Keys.RIGHT, Keys.DOWN)
    page.act().click().perform()
    page.settle()
    assert server.pattern.identify().period == 30
    assert server.pattern.growth().law == "bounded"


def test_making_two_guns_annihilate(page, server):
    page.press("[", "[", "a")
    page.settle()
    page.press_with_ctrl("c")
    page.wait(lambda: page.find(".message").text.startswith("Copied"))
    page.press_with_ctrl("v")
    page.wait(lambda: page.text("piece"))
    hold_at(page, 60, 52)
    page.press(">", ">", ".", Keys.ENTER)
    page.settle()
    assert server.pattern.population > 72
    assert server.pattern.growth().law == "bounded"


def test_timing_a_collision_by_stepping_a_glider_back(page, server):
    left = hashlife.loads("bo$2bo$3o!")
    right = hashlife.loads("bo$o$3o!").shift(12, 0)
    page.press("n")
    page.driver.execute_script(
        "navigator.clipboard.writeText(arguments[0])", (left | right).dumps()
    )
    page.press_with_ctrl("v")
    page.wait(lambda: page.text("population") == "10")
    hold_at(page, 13, 0)
    page.act().click().perform()
    page.click("Rewind")
    page.press(",", ",", ".")
    page.settle()
    assert page.text("selection").endswith(", rewound by 2")
    delayed = set(server.pattern - left)
    assert naive(delayed, 2) == set(right)

    # On time, the gliders would have made two blocks. Now they make a blinker.
    page.press("g", "120", Keys.ENTER)
    page.wait(lambda: page.text("generation") == "120")
    assert set(server.pattern) == naive(set(left) | delayed, 120)
    assert (len(naive(set(left | right), 120)), server.pattern.apgcode) == (8, "xp2_7")

    # After the run is taken back, the same glider is still selected.
    page.press("z", ".", ".")
    page.settle()
    assert server.pattern == left | right


def test_replying_to_a_lifehistory_post(page, server):
    page.press("n")
    page.driver.execute_script(
        "navigator.clipboard.writeText('x = 3, y = 1, rule = LifeHistory\\nBAD!')"
    )
    page.press_with_ctrl("v")
    page.wait(lambda: page.text("population") == "1")
    page.press("d")
    page.click("marked alive")
    hold_at(page, 3, 0)
    page.act().click().perform()
    page.press_with_ctrl("c")
    page.wait(lambda: page.find(".message").text.startswith("Copied"))
    page.press("n")
    page.press_with_ctrl("v")
    page.wait(lambda: page.text("population") == "2")
    assert server.pattern.dumps().endswith("rule = LifeHistory\nBADC!\n")


def test_files_the_catalogue_and_a_bad_text(page, tmp_path):
    hashlife.load("acorn").save(tmp_path / "a.mc.gz")
    page.find("[type=file]").send_keys(str(tmp_path / "a.mc.gz"))
    page.wait(lambda: page.name() == "Acorn")
    drop = """
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["3o!"], "row.rle"));
        arguments[0].dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    """
    page.driver.execute_script(drop, page.find("canvas"))
    page.wait(lambda: (page.name(), page.text("population")) == ("row.rle", "3"))
    assert page.tab_names() == ["Gosper glider gun", "Acorn", "row.rle"]
    page.click("Open")
    page.settle()
    page.find("summary").click()
    page.find("textarea").send_keys("Sir,\nno.")
    page.click("Open this text")
    assert "the pasted text" in page.wait(lambda: page.find(".message").text)
    assert page.find("textarea").get_property("value") == "Sir,\nno."
    page.find("[type=search]").send_keys("puls")
    page.click("Pulsar")
    page.click("Open instead")
    page.press("w")
    page.wait(lambda: "oscillator" in page.find("[data-table=identity]").text)


def test_a_panel_with_fields_takes_the_keys_while_it_is_open(page, server):
    page.press("o")
    page.settle()
    page.press("acorn", Keys.ENTER)
    page.click("Open instead")
    page.wait(lambda: page.name() == "Acorn")
    page.press("j")
    page.settle()
    page.press("100,5,7,8", Keys.ENTER, " ")
    page.settle()
    assert (server.selection, server.pattern.generation) == ((100, 5, 7, 8), 1)


def test_a_name_and_comments_stay_text(page, tmp_path):
    markup = "<img src=x onerror=alert(1)></script><b>&amp;"
    (tmp_path / "a.rle").write_text(f"#N {markup}\n#C {markup}\n3o!")
    page.find("[type=file]").send_keys(str(tmp_path / "a.rle"))
    page.click("About")
    page.wait(lambda: page.name() == page.text("name") == page.text("comments") == markup)
    assert page.driver.title.startswith(markup)
    assert not page.driver.find_elements("css selector", "img, b")


def test_the_page_answers_during_a_long_leap(page, server, tmp_path):
    hashlife.load("acorn", rule="B34/S234").save(tmp_path / "boiling.rle")
    page.find("[type=file]").send_keys(str(tmp_path / "boiling.rle"))
    page.wait(lambda: page.name() == "Acorn")
    page.press("g", "1e18", Keys.ENTER)
    page.wait(lambda: " of 1,000,000,000,000,000,000" in page.text("progress"))
    page.press("[")
    # The acorn has 7 cells, each now 8 pixels wide with its line.
    page.wait(lambda: len(page.live_pixels()) == 7 * (8 - 1) ** 2)
    page.click("Cancel")
    page.settle()
    assert page.text("generation") == f"{server.pattern.generation:,}"
    assert not page.find("progress").is_displayed()


def test_a_drawing_outlives_the_server(page, server, downloads):
    page.click("Draw")
    page.drag((0, 200), (32, 200))
    page.drag((0, 150), (0, 150))
    page.press("z")
    page.settle()
    assert page.text("population") == "39"
    drawn = server.pattern
    page.press(" ")
    page.wait(lambda: page.find(".spares").get_property("textContent").endswith("-1.mc"))
    server.close()
    page.press("f")
    page.wait(lambda: "has stopped" in page.find(".stopped").text)
    page.click("Download gosper-glider-gun-with-39-cells.mc")
    assert downloaded(page, downloads / "gosper-glider-gun-with-39-cells.mc") == drawn
    page.click("Download gosper-glider-gun-1.mc")
    assert downloaded(page, downloads / "gosper-glider-gun-1.mc") == drawn[1]
    assert len(page.live_pixels()) == drawn[1].population * LIT_PIXELS_PER_CELL


def test_a_pattern_is_named_before_it_is_saved(page, server, downloads):
    page.click("Save")
    page.settle()
    for field, text in [
        ("name", "My gun"),
        ("author", "Me"),
        ("description", "<b>1</b>\n2"),
    ]:
        box = page.find(f"[data-value=credits-{field}]")
        box.click()
        page.press_with_ctrl("a")
        box.send_keys(text)
    page.click("Download as RLE")
    saved = downloaded(page, downloads / "my-gun-0.rle")
    assert (saved.name, saved.comments) == ("My gun", ("Author: Me", "<b>1</b>", "2"))
    assert saved == server.pattern == hashlife.load("gosper-gun")


# This marks each control that a finger could press now, after scrolling its panel up or down. It
# returns whatever is wrong with the others that are shown.
MARK_CONTROLS_IN_REACH = """
    const faults = [];
    const stage = document.querySelector(".stage").getBoundingClientRect();
    for (const control of document.querySelectorAll("button, input, textarea, summary")) {
        if (!control.checkVisibility() || control.closest(".pace")?.offsetHeight === 0) continue;
        const panel = control.closest(".panel");
        if (panel) panel.scrollTop += control.getBoundingClientRect().top - stage.bottom - 50;
        const { left, right, top, bottom, width, height } = control.getBoundingClientRect();
        const touched = document.elementFromPoint(left + width / 2, top + height / 2);
        if (left < 0 || right > 390 || !control.contains(touched)) {
            faults.push(`out of reach: ${control.outerHTML}`);
        } else if (top < stage.bottom && bottom > stage.top) {
            faults.push(`over the picture: ${control.outerHTML}`);
        } else if (width < 24 || (height < 24 && control.type !== "range")) {
            faults.push(`too small: ${control.outerHTML}`);
        } else {
            control.wasReached = true;
        }
    }
    if (document.documentElement.scrollWidth > 390) faults.push("the page is too wide");
    return faults;
"""

# The buttons that are only for keys, and the field behind "Choose a file", are always hidden.
CONTROLS_NOT_REACHED = """
    return [...document.querySelectorAll("button, input, textarea, summary")]
        .filter((control) => !control.wasReached)
        .filter((control) => !control.matches("[type=file], [hidden][data-keys]:not([data-part])"))
        .filter((control) => !control.closest(".tabs > [hidden], .stopped"))
        .map((control) => control.outerHTML);
"""


@pytest.fixture
def phone(driver):
    set_screen(driver, 390, 664, is_phone=True)
    yield
    set_screen(driver, WIDTH, HEIGHT)


def test_every_control_is_in_reach_on_a_phone(phone, page, server, tmp_path, monkeypatch):
    def check():
        assert page.driver.execute_script(MARK_CONTROLS_IN_REACH) == []

    def tap(label):
        page.tap(page.button(label))
        page.settle()

    with zipfile.ZipFile(tmp_path / "both.zip", "w") as both:
        both.writestr("chaos.rle", CHAOS.dumps())
        both.writestr("wire.rle", "x = 4, y = 1, rule = WireWorld\nBA2C!")

    check()
    assert len(page.live_pixels()) == 36 * (8 - 1) ** 2
    for label in ("Select all", "Nudge it left", "More", "Save", "Help", "View", "Go to", "Speed"):
        tap(label)
        check()
    assert server.pattern == hashlife.load("gosper-gun").shift(-1, 0)
    for label in ("Open", "Paste a pattern's text", "Glider", "Drop"):
        tap(label)
        check()
    assert server.pattern.population > 36

    page.find("[type=file]").send_keys(str(tmp_path / "both.zip"))
    for label in ("wire.rle", "Draw", "Close wire.rle", "Open", "chaos.rle"):
        tap(label)
        check()

    page.press("c")  # This is an error, as nothing is selected.
    page.button("Dismiss this message")
    check()

    # These last two have a button only while they are at work, and so are made to last.
    may_answer = threading.Event()
    monkeypatch.setattr("hashlife.viewer.jobs.identify", lambda *_, **__: may_answer.wait(120))
    page.tap(page.button("Identify"))
    page.button("Cancel")
    check()
    tap("Cancel")
    may_answer.set()
    page.press("i", "g", "1e18", Keys.ENTER)
    page.button("Cancel")
    check()
    tap("Cancel")
    assert page.driver.execute_script(CONTROLS_NOT_REACHED) == []


def test_the_keyboard_reaches_every_control_before_the_picture(page):
    page.press("a", "p")
    page.click("View")
    page.settle()
    count = page.driver.execute_script("""
        const shown = [...document.querySelectorAll("button, input")].filter((control) =>
            control.checkVisibility());
        for (const control of shown) control.onfocus = () => (control.wasFocused = true);
        shown[0].focus();
        window.shown = shown;
        return shown.length;
    """)
    page.press(*[Keys.TAB] * count)
    assert page.driver.execute_script("return shown.every((control) => control.wasFocused)")
    assert page.driver.switch_to.active_element.tag_name == "canvas"
