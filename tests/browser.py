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
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        yield driver


class Page:
    """The viewer that a driver has open. Places are in pixels from the centre of its picture."""

    def __init__(self, driver):
        self.driver = driver
        self.wait(lambda: self.text("generation"))

    def wait(self, condition, seconds=60):
        """Waits until the condition gives a true value, and returns that."""
        return WebDriverWait(self.driver, seconds, poll_frequency=0.02).until(lambda _: condition())

    def settle(self):
        """Waits until every event has been answered, and any work has ended."""
        root = self.driver.find_element("css selector", ".hashlife")
        self.wait(lambda: not root.get_attribute("aria-busy"))

    def find(self, selector):
        return self.driver.find_element("css selector", f".hashlife {selector}")

    def text(self, name):
        return self.find(f"[data-text={name}]").text

    def click(self, label):
        """Waits for a button with this label to be shown, and clicks it."""
        path = f"//*[contains(@class, 'hashlife')]//button[text()='{label}']"

        def shown_button():
            buttons = self.driver.find_elements("xpath", path)
            return next((button for button in buttons if button.is_displayed()), None)

        self.wait(shown_button).click()

    def act(self):
        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        self.act().send_keys(*keys).perform()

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
