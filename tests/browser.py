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

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")

needs_chromium = pytest.mark.skipif(
    not (CHROMIUM and DRIVER), reason="needs Debian's chromium and chromium-driver"
)

LIVE = (255, 236, 150)


@contextlib.contextmanager
def chromium(downloads, width=1280, height=800):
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
    """Places are in pixels from the centre of the picture."""

    def __init__(self, driver):
        self.driver = driver
        self.wait(lambda: self.text("generation"))

    def wait(self, condition, seconds=60):
        return WebDriverWait(self.driver, seconds, 0.02).until(lambda _: condition())

    def settle(self):
        self.wait(lambda: not self.find("").get_attribute("aria-busy"))

    def find(self, selector):
        return self.driver.find_element("css selector", f".hashlife {selector}")

    def text(self, name):
        return self.find(f"[data-text={name}]").text

    def click(self, label):
        path = f"//*[contains(@class, 'hashlife')]//button[text()='{label}']"
        self.wait(
            lambda: [b for b in self.driver.find_elements("xpath", path) if b.is_displayed()]
        )[0].click()

    def act(self):
        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        self.act().send_keys(*keys).perform()

    def chord(self, key):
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
        """Towards the pattern, if they are positive."""
        origin, actions = ScrollOrigin.from_element(self.find("canvas"), x, y), self.act()
        for _ in range(abs(notches)):
            actions.scroll_from_origin(origin, 0, -100 if notches > 0 else 100)
        actions.perform()
        self.settle()

    def pixels(self):
        address = self.driver.execute_script("return arguments[0].toDataURL()", self.find("canvas"))
        with Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))) as image:
            return np.array(image.convert("RGB"))

    def live_pixels(self):
        """As (x, y)."""
        return np.argwhere((self.pixels() == LIVE).all(axis=2))[:, ::-1]
