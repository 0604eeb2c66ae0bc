"""The viewer's page in a real browser, driven as a user would."""

import base64
import contextlib
import io
import os
import shutil

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM = shutil.which("chromium")
DRIVER = shutil.which("chromedriver")

needs_chromium = pytest.mark.skipif(
    not (CHROMIUM and DRIVER), reason="needs Debian's chromium and chromium-driver"
)

LIVE_COLOUR = (255, 236, 150)

# A small pattern is shown with cells 16 pixels wide, of which one is the line between cells.
LIT_PIXELS_PER_CELL = 15 * 15


# A change of layout makes the page ask again, but only once it has been drawn. So the page has
# settled if it is still idle a frame later.
SETTLE = """
    const done = arguments[0];
    const root = document.querySelector(".hashlife");
    let wasIdle = false;
    (function check() {
        if (wasIdle && !root.ariaBusy) return done();
        wasIdle = !root.ariaBusy;
        requestAnimationFrame(check);
    })();
"""

SHOWN_BUTTON = """
    return [...document.querySelectorAll(".hashlife :is(button, summary)")].find((button) => {
        const label = button.dataset.label ?? (button.textContent || button.ariaLabel);
        return label === arguments[0] && button.checkVisibility();
    });
"""


@contextlib.contextmanager
def chromium(downloads, width=1280, height=800):
    """A driver for a headless Chromium, which saves its downloads in the given folder."""
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    # The browser may reach this machine and nothing else.
    only_local = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    for flag in ("--headless", "--disable-dev-shm-usage", "--no-proxy-server", only_local):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium will not start as root with it.
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        driver.set_script_timeout(120)
        set_screen(driver, width, height)
        yield driver


def set_screen(driver, width, height, *, is_phone=False):
    """Gives the browser a screen. A phone's is touched, and has two dots along each pixel."""
    screen = {
        "width": width,
        "height": height,
        "deviceScaleFactor": 2 if is_phone else 1,
        "mobile": is_phone,
    }
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": is_phone})


class Page:
    """The viewer that a driver has open. Places are in pixels from the centre of its picture."""

    def __init__(self, driver):
        self.driver = driver
        self.wait(lambda: self.text("generation"))
        self.settle()

    def wait(self, condition, seconds=60):
        """Waits until the condition gives a true value, and returns that."""
        return WebDriverWait(self.driver, seconds, poll_frequency=0.02).until(lambda _: condition())

    def settle(self):
        """Waits until every event has been answered, and any work has ended."""
        self.driver.execute_async_script(SETTLE)

    def find(self, selector):
        return self.driver.find_element("css selector", f".hashlife {selector}")

    def text(self, name):
        return self.find(f"[data-text={name}]").text

    def tab_names(self):
        return [tab.text for tab in self.driver.find_elements("css selector", ".hashlife .tab")]

    def name(self):
        """The name on the tab that is on show."""
        script = "return document.querySelector('.tab [aria-pressed]').textContent"
        return self.driver.execute_script(script)

    def button(self, label):
        """Waits for a button with this label to be shown, and returns it."""
        return self.wait(lambda: self.driver.execute_script(SHOWN_BUTTON, label))

    def click(self, label):
        self.button(label).click()

    def touch(self, kind, *places):
        """Starts, moves or ends a touch. The places of the fingers are in the browser's window."""
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        event = {"type": f"touch{kind}", "touchPoints": points}
        self.driver.execute_cdp_cmd("Input.dispatchTouchEvent", event)

    def tap(self, element):
        """Scrolls an element into view, and touches its middle."""
        script = """
            arguments[0].scrollIntoView({ block: "nearest" });
            const { x, y, width, height } = arguments[0].getBoundingClientRect();
            return [x + width / 2, y + height / 2];
        """
        self.touch("Start", self.driver.execute_script(script, element))
        self.touch("End")

    def act(self):
        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        self.act().send_keys(*keys).perform()

    def press_with_shift(self, key):
        self.act().key_down(Keys.SHIFT).send_keys(key).key_up(Keys.SHIFT).perform()

    def press_with_ctrl(self, key):
        self.act().key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def point(self, x, y):
        self.act().move_to_element_with_offset(self.find("canvas"), x, y).perform()
        self.settle()

    def drag(self, start, end):
        canvas = self.find("canvas")
        held = self.act().move_to_element_with_offset(canvas, *start).click_and_hold()
        held.move_to_element_with_offset(canvas, *end).release().perform()
        self.settle()

    def wheel(self, notches, x=0, y=0):
        """Turns the wheel so as to zoom in, or out if `notches` is negative."""
        origin = ScrollOrigin.from_element(self.find("canvas"), x, y)
        actions = self.act()
        for _ in range(abs(notches)):
            actions.scroll_from_origin(origin, 0, -100 if notches > 0 else 100)
        actions.perform()
        self.settle()

    def pixels(self):
        """The picture's red, green and blue, by [row, column]."""
        address = self.driver.execute_script("return arguments[0].toDataURL()", self.find("canvas"))
        _, _, encoded = address.partition(",")
        with Image.open(io.BytesIO(base64.b64decode(encoded))) as image:
            return np.array(image.convert("RGB"))

    def live_pixels(self):
        """The (x, y) of each pixel that has the colour of a live cell."""
        rows, columns = np.nonzero((self.pixels() == LIVE_COLOUR).all(axis=2))
        return np.column_stack([columns, rows])
