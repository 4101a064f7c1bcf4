"""The page in headless Chromium, against a real server."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs `chromium` on the PATH")

MARKUP = "<img src=x onerror=alert(1)><b>"
TEXT = f"😀👍🏽甲公司昨日减持乙公司的股票。{MARKUP}丙集团宣布收购丁银行全部股权。"


@pytest.fixture(scope="module")
def site(serving, tiny_model):
    with serving("--model", tiny_model, "--model", "en-general") as server, sync_playwright() as p:
        browser = p.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        yield browser, server.url
        browser.close()


@pytest.fixture
def page(site):
    """It fails the test on any script error, dialog, or request that leaves the server."""
    browser, url = site
    page, faults = browser.new_page(base_url=url), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog))
    page.on("request", lambda r: url in r.url or faults.append(r.url))
    page.goto("/")
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")
    yield page
    page.close()
    assert faults == []


def enter(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")


def marked(page):
    return page.locator("mark").evaluate_all(
        "m => m.map(m => [...m.childNodes].map(n => n.textContent))"
    )


def test_emoji_two_types_and_markup(page):
    enter(page, TEXT)
    assert [[word, *sorted(types)] for word, *types in marked(page)] == [
        ["减持", "减持", "转让"],
        ["收购", "收购"],
    ]
    assert MARKUP in page.locator("#result").text_content()
    assert page.locator("#result img, #result b").count() == 0


def test_the_keyboard_moves_the_threshold_and_opens_a_triggers_senses(page):
    enter(page, "😀甲公司宣布收购乙公司全部股权。")
    page.get_by_label("Threshold").press("End")
    expect(page.locator("#status")).to_have_text("0 events")
    page.keyboard.press("PageDown")
    while not page.evaluate("document.activeElement.matches('mark')"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#details .lattice .own")).to_have_text(["收", "购"])
    expect(page.locator("#details")).to_contain_text("买 · 商")


def test_the_download_is_what_detect_gives(page, tiny_model):
    enter(page, TEXT)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    expected = page.request.post("/detect", data={"texts": [TEXT]}).json()["documents"]
    assert [json.loads(download.value.path().read_bytes())] == expected


def test_another_model_brings_its_examples_and_a_refusal_is_shown(page):
    page.get_by_label("Model").select_option("en-general")
    page.get_by_role("button", name="Conflict").click()
    expect(page.locator("mark").first).to_have_text("attackedAttack")
    enter(page, "Это совсем другой язык")
    expect(page.get_by_role("alert")).to_contain_text("Cyrillic")


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 640})
    enter(page, TEXT + "x" * 200)
    page.locator("mark").last.click()
    expect(page.locator("#details .lattice")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_api_docs_draw_themselves(page):
    page.get_by_role("link", name="API").click()
    expect(page.get_by_role("heading", name="POST /detect")).to_be_visible()
