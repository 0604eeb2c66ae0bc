"""The viewer in a notebook: its messages, and a run in JupyterLab where that is installed."""

import importlib.util
import json
import os
import re
import secrets
import subprocess
import sys
import zlib

import numpy as np
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import hashlife
from browser import LIT_PIXELS_PER_CELL, LIVE_COLOUR, Page, chromium, needs_chromium
from helpers import run_python


def test_python_reads_and_sets_what_is_shown():
    widget = hashlife.load("glider").view()
    sent = []
    widget.send = lambda *message: sent.append(message)
    request = {
        "size": [160, 160],
        "events": [["file", "text"], ["pointer", "all"]],
        "ticket": "a",
    }
    widget._handle_custom_msg(request, [memoryview(b"3o!")])
    reply, [frame] = sent.pop()
    assert reply["ticket"] == "a"
    palette = np.reshape(reply["picture"]["palette"], (-1, 3))
    different_rows = np.frombuffer(zlib.decompress(frame), np.uint8).reshape(-1, 160)
    colours = palette[different_rows[reply["picture"]["rows"]]]
    assert (colours == LIVE_COLOUR).all(axis=2).sum() == 3 * LIT_PIXELS_PER_CELL
    assert (widget.pattern, widget.selection) == (hashlife.loads("3o!"), (0, 0, 3, 1))
    widget.pattern = hashlife.load("block")
    assert (widget.pattern.population, widget.selection) == (4, None)
    assert sent == [({"changed": True},)]
    with pytest.raises(hashlife.ArgumentError, match="load it first"):
        widget.pattern = "block"
    widget.close()


def test_a_missing_extra_is_named():
    script = (
        "import sys, hashlife; sys.modules['anywidget'] = None\n"
        "try: hashlife.Pattern().view()\n"
        "except hashlife.HashlifeError as error: print(error)"
    )
    assert "pip install -e '.[notebook]'" in run_python(script)


CELLS = (
    "import hashlife; gun = hashlife.load('gosper-gun'); shown = gun.view(); shown",
    "print('seen', shown.pattern.generation, *shown.selection); shown.pattern = gun[300]",
    "display(gun.identify(), hashlife.render.animate(gun, to=29))",
)


def write_notebook(path):
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [blank | {"source": source} for source in CELLS]
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    path.write_text(json.dumps(notebook))


def first_address_in(log):
    for line in log:
        if found := re.search(r"http://127.0.0.1:[1-9]\d*", line):
            return found[0]
    raise AssertionError("JupyterLab ended without giving its address")


@pytest.fixture
def notebook_address(tmp_path):
    write_notebook(tmp_path / "a.ipynb")
    token = secrets.token_hex()
    flags = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        # These three keep JupyterLab off the network.
        "--LabApp.news_url=",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *flags],
        cwd=tmp_path,
        env=os.environ | {"HOME": str(tmp_path), "JUPYTER_TOKEN": token},
        stderr=subprocess.PIPE,
        text=True,
    ) as lab:
        yield f"{first_address_in(lab.stderr)}/lab/tree/a.ipynb?token={token}"
        lab.terminate()
        lab.communicate()


@needs_chromium
@pytest.mark.skipif(not importlib.util.find_spec("jupyterlab"), reason="needs jupyterlab")
def test_in_jupyterlab(notebook_address, tmp_path):
    with chromium(tmp_path, width=1400, height=1800) as driver:

        def wait_for(selector, words=""):
            def found(_):
                elements = driver.find_elements("css selector", selector)
                return [element for element in elements if words in element.text]

            return WebDriverWait(driver, 90, poll_frequency=0.1).until(found)

        def run_cell(words):
            wait_for(".jp-Cell .cm-content", words)[0].click()
            keys = ActionChains(driver).key_down(Keys.CONTROL).send_keys(Keys.ENTER)
            keys.key_up(Keys.CONTROL).perform()

        driver.get(notebook_address)
        wait_for(".jp-StatusBar-TextItem", "Idle")
        run_cell("gun.view")
        page = Page(driver)
        page.drag((0, 0), (9, 9))
        # To the notebook itself, "a" would mean a new cell.
        page.press("a", " ", " ", Keys.TAB)
        page.wait(lambda: page.text("generation") == "3")
        population = hashlife.load("gosper-gun")[3].population
        assert len(page.live_pixels()) == population * LIT_PIXELS_PER_CELL
        assert len(driver.find_elements("css selector", ".jp-Cell")) == len(CELLS)
        run_cell("print")
        wait_for(".jp-OutputArea", "seen 3 0 0 36 9")
        page.wait(lambda: page.text("generation") == "300")
        run_cell("display")
        wait_for(".jp-OutputArea table", "mechanism gun")
        assert wait_for(".jp-OutputArea img")[0].get_property("naturalWidth") > 100
