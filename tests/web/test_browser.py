import re

from playwright.sync_api import expect


def test_browse_from_the_top_to_a_record_and_back_to_its_topic(page):
    page.get_by_role("link", name="Science fiction", exact=True).first.click()
    expect(page.locator("h1")).to_have_text("Science fiction")
    book = page.locator(".records h3 a").first
    title = book.inner_text()
    book.click()
    expect(page.locator("h1")).to_have_text(title)
    page.locator("aside").get_by_role("link", name="Science fiction", exact=True).click()
    expect(page).to_have_url(re.compile("/topics/"))


def test_search_and_narrow_to_a_topic(page):
    page.locator("[name=q]").fill("history")
    page.keyboard.press("Enter")
    best = page.locator("ol.cards .card").first
    count = best.locator(".count").inner_text()
    best.get_by_role("link").first.click()
    expect(page.locator("#records")).to_have_text(count)
    page.get_by_role("link", name="Search all topics").click()
    expect(page.locator("#records")).not_to_have_text(count)


def test_scan_says_so_and_is_one_click_from_everything(page):
    page.goto("/search?q=history")
    everything = page.locator("#records").inner_text()
    page.get_by_role("link", name="Search only the best topics").click()
    expect(page.get_by_text("Only the best topics were searched")).to_be_visible()
    page.get_by_role("link", name="Search everything").click()
    expect(page.locator("#records")).to_have_text(everything)


def test_no_page_is_wider_than_a_phone(page, sample):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("/", f"/topics/{sample.topics()[0].id}", "/records/r1", "/search?q=history"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
