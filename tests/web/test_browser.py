"""Tests the public site in Chromium: mouse and keyboard use, phones, and WCAG checks.

The `page` fixture fails a test on any console error.
"""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support import configure, records_on, serving

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
WIDE, PHONE = {"width": 1280, "height": 800}, {"width": 320, "height": 700}


def click(page, target):
    target.click()


def focus_by_tab(page, target):
    handle = target.element_handle()
    for _ in range(250):
        if handle.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def tab_to(page, target):
    focus_by_tab(page, target)
    page.keyboard.press("Enter")


def link(scope, name):
    return scope.get_by_role("link", name=name).first


def violations(page):
    options = {"runOnly": WCAG, "resultTypes": ["violations"]}
    found = Axe().run(page, options=options).response["violations"]
    return [(page.url, rule["id"], rule["nodes"][0]["html"]) for rule in found]


@pytest.mark.parametrize("use", [click, tab_to])
def test_browse_search_narrow_open_and_export(page, use):
    use(page, link(page.locator("#map"), "Science fiction"))
    expect(page.locator("h1")).to_have_text("Science fiction")

    use(page, link(page, "Sample Library"))
    page.wait_for_url(re.compile(r"\d/$"))
    box = page.get_by_role("combobox")
    if use is click:
        box.click()
    focus_by_tab(page, box)
    page.keyboard.type("evolution\n")
    expect(page.locator(".records mark").first).to_have_text(re.compile("evolution", re.I))

    use(page, link(page.locator("aside"), "Dawkins, Richard"))
    expect(page.locator("#records")).to_have_text("3 records")
    use(page, page.get_by_text("Sort: Relevance"))
    use(page, link(page, "Oldest"))
    expect(page.locator(".records h3").first).to_have_text("The Selfish Gene")

    use(page, link(page, "The Selfish Gene"))
    expect(page.get_by_text("Why it is here").first).to_be_visible()
    with page.expect_download() as download:
        use(page, link(page, "RIS"))
    assert "TI  - The Selfish Gene" in download.value.path().read_text()


def test_a_best_topic_narrows_the_search_and_its_chip_widens_it(page):
    page.goto("/search?q=history")
    best = page.locator(".best .card").first
    count = best.locator(".count").inner_text()
    best.get_by_role("link").first.click()
    expect(page.locator("#records")).to_have_text(count)
    link(page, "Remove the filter Topic").click()
    expect(page.locator("#records")).not_to_have_text(count)


def test_scan_says_so_and_is_one_click_from_everything(page):
    page.goto("/search?q=history")
    everything = page.locator("#records").inner_text()
    link(page, "Search only the best topics").click()
    expect(page.get_by_text("Only the best topics were searched")).to_be_visible()
    link(page, "Search everything").click()
    expect(page.locator("#records")).to_have_text(everything)


def test_suggestions_are_chosen_with_the_arrow_keys(page):
    page.get_by_role("combobox").fill("selfish ge")
    expect(page.get_by_role("option")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    assert violations(page) == []
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("The Selfish Gene")


def test_the_citation_is_copied(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/records/r1")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith("Williams, George C. (1966).")


def test_a_phone_without_javascript_can_filter_by_years(browser, site):
    with browser.new_context(base_url=site, java_script_enabled=False, viewport=PHONE) as context:
        page = context.new_page()
        page.goto("/search?q=darwin&language=en")
        page.get_by_text("Narrow the results").click()
        page.get_by_label("To the year").fill("1860")
        page.get_by_role("button", name="Apply").click()
        expect(page.locator(".chips.active li")).to_have_count(2)
        expect(link(page, "On the Origin of Species")).to_be_visible()
        expect(page.get_by_text("The Descent of Man")).to_have_count(0)


def test_the_map_zooms_in_place_and_back_in_the_owners_colour(page, library):
    library.add([r for subject in ("bees", "violins") for r in records_on(subject, 150)])
    topic = library.cluster(topics=2, depth=2)[0]
    configure(library, 'colour = "#ffee00"')
    with serving("serve", "--instance", library.instance.folder) as address:
        page.goto(address)
        page.evaluate("window.stayed = true")
        page.locator(f".wide .tile[href*='zoom={topic.id}#']").click()
        expect(page.locator("#map h2")).to_have_text(topic.label)
        expect(page.locator(".wide .tile")).to_have_count(len(topic.children))
        assert violations(page) == []
        page.go_back()
        expect(page.locator(".wide .tile")).to_have_count(2)
        assert page.evaluate("window.stayed")
        page.goto(f"{address}/topics/{topic.id}")
        assert violations(page) == []


@pytest.mark.parametrize(("size", "scheme"), [(WIDE, "light"), (PHONE, "dark")])
def test_every_page_meets_wcag_and_fits_the_screen(page, sample, size, scheme):
    page.set_viewport_size(size)
    page.emulate_media(color_scheme=scheme)
    searches = "history&language=en&scan=0.5", "war&view=topics", "war&view=regrouped", "darwn+cat"
    paths = "/", f"/topics/{sample.topics()[0].id}", "/records/r1", "/subjects?from=w"
    for path in (*paths, *(f"/search?q={search}" for search in searches)):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], path
        assert violations(page) == []
