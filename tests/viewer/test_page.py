"""The page, in Chromium. test_session.py and test_editing.py have the logic behind it."""

import re

import pytest
from selenium.webdriver import Keys

import hashlife
from browser import LIT_PIXELS_PER_CELL, Page, chromium, needs_chromium
from hashlife.viewer import Server

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def driver(downloads):
    with chromium(downloads) as driver:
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
    page.press(Keys.LEFT, Keys.DOWN)
    page.settle()
    assert (page.live_pixels() - before == (90, -90)).all()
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


def test_help_lists_the_keys_and_the_picture_fills_the_window(page):
    page.press("?")
    assert "Enter\nPlay or pause" in page.wait(lambda: page.find(".keys").text)
    assert page.find("canvas").size["height"] > 0.88 * 800
    page.press(Keys.ESCAPE)
    page.wait(lambda: not page.find(".keys").is_displayed())


def test_dragging_and_the_wheel(page):
    before = page.live_pixels()
    page.drag((0, 0), (37, -11))
    assert (page.live_pixels() - before == (37, -11)).all()
    under = page.text("pointer")
    page.wheel(2, 37, -11)
    assert (page.text("scale"), page.text("pointer")) == ("1 cell = 64 pixels", under)


def test_fingers_pan_and_pinch(page):
    def touch(kind, *places):
        points = [{"x": x, "y": 400, "id": n} for n, x in enumerate(places)]
        page.driver.execute_cdp_cmd(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
        )

    before = page.live_pixels()
    touch("Start", 600)
    touch("Move", 650)
    touch("End")
    page.wait(lambda: (page.live_pixels() - before == (50, 0)).all())
    touch("Start", 400, 800)
    touch("Move", 550, 650)
    touch("End")
    page.wait(lambda: page.text("scale") == "1 cell = 4 pixels")


def test_going_far_and_downloading_it(page, downloads):
    page.press("g", "1e18", Keys.ENTER)
    page.wait(lambda: page.text("population") == "166,666,666,666,666,713")
    page.click("Graph")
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
    page.click("Deselect")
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
    page.wait(lambda: page.text("name") == "Acorn")
    drop = """
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["3o!"], "row.rle"));
        arguments[0].dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    """
    page.driver.execute_script(drop, page.find("canvas"))
    page.wait(lambda: (page.text("name"), page.text("population")) == ("row.rle", "3"))
    page.click("Open")
    page.settle()
    page.find("textarea").send_keys("Dear Sir,\nno.")
    page.click("Open this text")
    assert "the pasted text" in page.wait(lambda: page.find(".message").text)
    assert page.find("textarea").get_property("value") == "Dear Sir,\nno."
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
    page.wait(lambda: page.text("name") == "Acorn")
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
    page.wait(lambda: page.text("name") == page.text("comments") == markup)
    assert page.driver.title.startswith(markup)
    assert not page.driver.find_elements("css selector", "img, b")


def test_the_page_answers_during_a_long_leap(page, server, tmp_path):
    hashlife.load("acorn", rule="B34/S234").save(tmp_path / "boiling.rle")
    page.find("[type=file]").send_keys(str(tmp_path / "boiling.rle"))
    page.wait(lambda: page.text("name") == "Acorn")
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
    page.drag((0, 300), (0, 300))
    page.press("z")
    page.settle()
    assert page.text("population") == "39"
    drawn = server.pattern
    page.press(" ")
    page.wait(lambda: page.find(".shown").get_property("textContent").endswith("-1.mc"))
    server.close()
    page.wait(lambda: "has stopped" in page.find(".stopped").text)
    page.click("Download gosper-glider-gun-0.mc, as edited")
    assert downloaded(page, downloads / "gosper-glider-gun-0.mc") == drawn
    page.click("Download gosper-glider-gun-1.mc")
    assert downloaded(page, downloads / "gosper-glider-gun-1.mc") == drawn[1]
    assert len(page.live_pixels()) == drawn[1].population * LIT_PIXELS_PER_CELL


def test_a_pattern_is_named_before_it_is_saved(page, server, downloads):
    page.click("Save")
    page.settle()
    for field, text in [
        ("name", "My gun"),
        ("author", "A teacher"),
        ("description", "<b>1</b>\n2"),
    ]:
        box = page.find(f"[data-value=credits-{field}]")
        box.click()
        page.press_with_ctrl("a")
        box.send_keys(text)
    page.click("Download as RLE")
    saved = downloaded(page, downloads / "my-gun-0.rle")
    assert (saved.name, saved.comments) == ("My gun", ("Author: A teacher", "<b>1</b>", "2"))
    assert saved == server.pattern == hashlife.load("gosper-gun")
