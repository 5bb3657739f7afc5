"""Fixtures for the web tests: Flask test clients, a real server and a Chromium page."""

import shutil

import pytest
from playwright.sync_api import Error, sync_playwright

from catalog.web import create_app
from support import serving


@pytest.fixture
def client(library):
    """Its requests wait for a rebuild to end, however slow the machine is."""
    app = create_app(library.instance.folder)
    app.config["REBUILD_GRACE"] = 60
    return app.test_client()


@pytest.fixture(scope="session")
def site(sample):
    """The address of a real server with the sample books."""
    with serving("serve", "--instance", sample.instance.folder) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    path = next(found, None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path)
        except Error:
            if path:
                raise
            pytest.skip("Chromium is not installed")
        yield browser
        browser.close()


@pytest.fixture
def page(browser, site):
    """A tab on the sample's home page. Any console error fails the test."""
    page, errors = browser.new_page(base_url=site), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto("/")
    yield page
    page.close()
    assert errors == []


@pytest.fixture(scope="session")
def books(sample):
    """A client of the sample books."""
    return create_app(sample.instance.folder).test_client()
