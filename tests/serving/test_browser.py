"""The page in Chromium."""

from contextlib import contextmanager

from playwright.sync_api import expect

from shelftalk.tasks.product.task import PRODUCT
from tests.helpers import PATIENCE
from tests.lifecycle.review.helpers import catalog_row, served, store_round, stored, teas

TIMEOUT = 1000 * PATIENCE  # milliseconds
MARKUP = "</textarea><img src=x onerror=document.title='run'>{{ 7*7 }}"


@contextmanager
def rating(browser, workspace, **context):
    with served(workspace) as server, browser.new_context(**context) as session:
        page, requested, errors = session.new_page(), [], []
        session.set_default_timeout(TIMEOUT)
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.url)
        page.get_by_label("Your name").fill("Ann")
        press(page, "Enter")
        yield page
        assert errors == []
        assert all(url.startswith(server.url) for url in requested)


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_rating_correcting_undoing_and_speaking_by_keyboard(browser, tmp_path):
    reviews = teas(tmp_path)
    with rating(browser, tmp_path) as page:
        first = page.inner_text("#title")
        page.evaluate("speechSynthesis.speak = (speech) => { window.said = speech.text }; 0")
        page.keyboard.press("s")
        assert page.evaluate("window.said") == first
        press(page, "5")
        second = page.inner_text("#title")
        page.keyboard.press("c")
        page.keyboard.type(" us 12")  # none of these is a shortcut here
        expect(page.locator("#check")).to_contain_text("invents the word 'us'", timeout=TIMEOUT)
        page.keyboard.press("Enter")
        press(page, "2")
        assert page.inner_text("#count") == "2 of 6"
        assert stored(reviews) == {(first, "ann"): (5, "", []), (second, "ann"): (2, f"{second} us 12", [])}
        press(page, "u")
        assert (page.inner_text("#title"), page.input_value("textarea")) == (second, f"{second} us 12")
        assert list(stored(reviews)) == [(first, "ann")]
        with page.expect_navigation():
            page.keyboard.down("3")
        page.keyboard.down("3")  # held down
        page.keyboard.up("3")
        page.go_back()
        page.reload()
        assert stored(reviews)[second, "ann"][0] == 3
        for _ in range(4):
            press(page, "4")
        assert "Nothing is left" in page.inner_text("h1")
    assert sorted(score for score, *_ in stored(reviews).values()) == [3, 4, 4, 4, 4, 5]


def test_product_text_stays_text_and_fits_a_phone(browser, tmp_path):
    title = MARKUP + "w" * 80
    products = [[{"id": "1", "product_id": "1", "title": title}]]
    reviews = store_round(tmp_path, products, {"challenger": lambda row: title}, PRODUCT)
    with rating(browser, tmp_path, viewport={"width": 360, "height": 640}, is_mobile=True, has_touch=True) as page:
        assert page.inner_text("#title") == page.inner_text("#source li") == page.input_value("textarea") == title
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        for button in page.locator("[name=score]").all():
            expect(button).to_be_in_viewport(ratio=1, timeout=TIMEOUT)
        page.locator("[value=seller]").press("Enter")
        page.keyboard.press("1")
        page.get_by_text("has offensive wording").tap()
        press(page, "g")
        assert "a good title has no issues" in page.inner_text("#alert")
        press(page, "b")
    assert stored(reviews, "product") == {(title, "ann"): (0, "", ["brand", "seller", "offensive"])}


def test_it_works_without_scripts(browser, tmp_path):
    reviews = store_round(tmp_path, [[catalog_row(1, "Tea")]], {"challenger": lambda row: "tea"})
    with rating(browser, tmp_path, java_script_enabled=False) as page, page.expect_navigation():
        page.get_by_role("button", name="Nearly").click()
    assert stored(reviews) == {("tea", "ann"): (4, "", [])}


def test_a_page_of_another_origin_cannot_post(browser, tmp_path):
    reviews = teas(tmp_path)
    with rating(browser, tmp_path) as page:
        form = f"""<form method=post action="{page.url}"><button name=score value=5>Win</button>
            <input name=item value="{page.input_value("main [name=item]")}"></form>"""
        other = page.context.new_page()
        # Another port of the same host gets the rater's cookie. The browser itself supplies this page.
        other.route("http://127.0.0.1:2/", lambda route: route.fulfill(body=form, content_type="text/html"))
        other.goto("http://127.0.0.1:2/")
        with other.expect_navigation() as posted:
            other.click("button")
        assert posted.value.status == 403
    assert stored(reviews) == {}
