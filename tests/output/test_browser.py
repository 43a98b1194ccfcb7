"""The HTML view in headless Chromium, driven over the WebDriver protocol."""

import json
import os
import re
import shutil
import subprocess
from http.client import HTTPConnection

import pytest

from spacy_anaphora.output.html import render

TAB, ENTER, ESCAPE, END, RIGHT, DOWN = "\ue004", "\ue007", "\ue00c", "\ue010", "\ue014", "\ue015"
SHIFT = "\ue008"
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]


class Browser:
    def __init__(self, port, folder):
        self.port, self.folder, self.session = port, folder, ""
        flags = [*FLAGS, f"--user-data-dir={folder / 'profile'}", "--window-size=1200,800"]
        if os.name == "posix" and os.geteuid() == 0:
            flags.append("--no-sandbox")
        options = {"goog:chromeOptions": {"binary": shutil.which("chromium"), "args": flags}}
        self.session = "/" + self.call("", {"capabilities": {"alwaysMatch": options}})["sessionId"]

    def call(self, path, body=None, method="POST"):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=180)
        connection.request(method, f"/session{self.session}{path}", body and json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def show(self, source):
        page = self.folder / "page.html"
        page.write_text(source, encoding="utf-8")
        self.point("html", at_corner=True)
        self.call("/url", {"url": page.as_uri()})

    def evaluate(self, expression):
        return self.call("/execute/sync", {"script": f"return {expression}", "args": []})

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({selector!r})].map(e=>e.textContent)")

    def point(self, selector, *, click=False, at_corner=False):
        origin = self.evaluate(f"document.querySelector({selector!r})")
        move = {"type": "pointerMove", "origin": "viewport" if at_corner else origin}
        actions = [{**move, "x": 0, "y": 0, "duration": 0}]
        if click:
            actions += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.call("/actions", {"actions": [{"type": "pointer", "id": "p", "actions": actions}]})

    def press(self, *keys, shift=False):
        """Press the keys, and return the text that then has the focus."""
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        if shift:
            down, up = ({"type": kind, "value": SHIFT} for kind in ("keyDown", "keyUp"))
            actions = [down, *actions, up]
        self.call("/actions", {"actions": [{"type": "key", "id": "k", "actions": actions}]})
        return self.evaluate("document.activeElement.textContent")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver (Debian: chromium, chromium-driver)")
    with subprocess.Popen(
        ["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True
    ) as driver:
        try:
            found = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            port = int(next(filter(None, found))[1])
            browser = Browser(port, tmp_path_factory.mktemp("browser"))
            yield browser
            browser.call("", method="DELETE")
        finally:
            driver.terminate()


def test_pointing_at_a_plural_lights_it_and_its_members(browser, story):
    browser.show(render(story))
    assert browser.texts(".sa-name") == ["Ann", "the brother", "they = Ann + the brother"]
    browser.point('.sa-m[data-entity="3"]')
    assert browser.texts(".sa-m.sa-lit") == ["they", "them"]
    assert browser.texts(".sa-m.sa-member") == ["Ann", "her brother", "her", "He", "her"]
    assert "mention 1 of 2" in browser.texts(".sa-status")[0]
    browser.point(".sa-legend")
    assert browser.texts(".sa-lit, .sa-member") == []


def test_a_click_keeps_the_innermost_mention_lit(browser, story):
    browser.show(render(story))
    browser.point(".sa-m .sa-m", click=True)
    browser.point(".sa-legend")
    assert browser.texts(".sa-m.sa-lit") == ["Ann", "her", "her"]


def test_the_keyboard_reaches_everything(browser, story):
    browser.show(render(story))
    assert browser.press(TAB, TAB) == "Ann"
    assert browser.press(RIGHT) == "her brother"
    assert browser.press(DOWN) == "He"
    assert browser.texts(".sa-m.sa-lit") == ["her brother", "He"]
    browser.press(ESCAPE)
    assert browser.texts(".sa-lit") == []
    assert browser.press(TAB) == "1Ann3"
    assert browser.press(DOWN, DOWN, ENTER) == "they"
    assert browser.press(TAB).startswith("3they")
    assert browser.press(TAB, shift=True) == "they"
    browser.press(TAB, shift=True)
    assert browser.evaluate("document.activeElement.type") == "checkbox"


def test_brackets_and_numbers_need_no_colour(browser, story, crossing):
    def drawn():
        content = "['::before', '::after'].map(p => getComputedStyle(e, p).content)"
        pairs = browser.evaluate(f"[...document.querySelectorAll('.sa-m')].map(e => {content})")
        return [re.sub('none|[" ]', "", "…".join(pair)) for pair in pairs]

    browser.show(render(story))
    assert drawn()[:6] == ["[…]1", "[…]2", "[…]1", "[…]expletive", "[…]3=1+2", "[…]"]
    browser.point(".sa-singletons", click=True)
    assert drawn()[4:6] == ["[…]3=1+2", "…"]
    browser.show(render(crossing))
    assert drawn()[:3] == ["[…]1", "{…", "…}2"]


def test_scripts_in_the_text_and_in_a_speakers_name_stay_text(browser, hostile):
    browser.show(render(hostile))
    browser.point(".sa-m")
    assert browser.texts(".sa-speaker") == ['"><b><script>window.ran=1</script>', "Bo"]
    assert "<script>window.ran=1</script>" in browser.texts(".sa-status")[0]
    assert browser.evaluate("[window.ran, document.scripts.length]") == [None, 1]


def test_views_in_one_notebook_leave_each_other_alone(browser, story):
    cell = render(story)._repr_html_()
    browser.show(f'<meta charset="utf-8"><div id="a">{cell}</div><div id="b">{cell}</div>')
    browser.point("#b .sa-m", click=True)
    assert browser.press(RIGHT) == "her brother"
    assert browser.texts("#b .sa-m.sa-lit") == ["her brother", "He"]
    assert browser.texts("#a .sa-lit") == []


def test_the_end_of_a_long_text_is_in_reach(browser, annotated):
    text = "Ann sat by the old mill and read .\n " * 2000 + "She"
    doc = annotated(text, [[(i, i + 1) for i in range(0, 18001, 9)]])
    browser.show(render(doc))
    assert browser.press(TAB, TAB, END) == "She"
    box = browser.evaluate("document.activeElement.getBoundingClientRect().toJSON()")
    assert 0 < box["top"] < browser.evaluate("innerHeight")
