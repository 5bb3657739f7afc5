"""Tests staff uploads, import plans and the record forms, in Chromium."""

import pytest
from playwright.sync_api import expect

from catalog.admin.login import Authenticator
from importing import add, numbered, save, sheet, shelf
from support import serving

PASSWORD = "long enough"
TIMEOUT_MS = 60_000


class Staff:
    def __init__(self, browser, address):
        self.page = browser.new_page(base_url=address)
        self.page.set_default_timeout(TIMEOUT_MS)
        self.page.goto("/staff/")
        self.page.get_by_label("Password").fill(PASSWORD)
        self.click("Log in")

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text, timeout=TIMEOUT_MS)

    def upload(self, path, *choices):
        self.page.goto("/staff/")
        self.page.get_by_label("Files").set_input_files(path)
        self.page.get_by_text("Options").click()
        for choice in choices:
            self.page.get_by_label(choice).check()
        self.click("Upload and see the plan")


@pytest.fixture
def log_in(browser, library):
    Authenticator(library.instance).set_password(PASSWORD)
    people = []
    with serving("serve", "--instance", library.instance.folder) as address:
        yield lambda: people.append(Staff(browser, address)) or people[-1]
        for person in people:
            person.page.close()


def test_an_upload_asks_shows_its_plan_is_imported_and_is_undone(library, log_in, tmp_path):
    books = shelf(40)
    library.add(sheet(tmp_path / "stock.csv", books))
    before, staff = list(library.export()), log_in()
    staff.upload(sheet(tmp_path / "moved.csv", [b | {"location": "<b>Depot"} for b in books]))
    staff.sees("Which source is this?")
    staff.click("Plan an update")
    staff.sees("The plan: 0 added, 40 updated")
    staff.sees("<b>Depot")
    assert list(library.export()) == before
    add(library, shelf(2, seed=1))
    staff.click("Import")
    staff.sees("the plan was made again")
    staff.click("Import")
    staff.sees("Imported: 0 added, 40 updated")
    assert library.record("r1").location == "<b>Depot"
    assert not list(library.instance.jobs.glob("*/uploads/*"))
    staff.click("Undo this import", "link")
    staff.click("Undo the import")
    staff.sees("Import 3 is undone")
    assert list(library.export())[:40] == before


def test_a_large_sync_needs_a_tick_and_the_report_says_that_topics_are_stale(
    library, log_in, tmp_path
):
    library.add(books := numbered(shelf(40)))
    staff = log_in()
    staff.upload(sheet(tmp_path / "few.csv", books[:10]), "all of the source")
    staff.sees("withdraw 30 of the 40 records")
    staff.page.get_by_label("Withdraw them all the same").check()
    staff.click("Import")
    staff.sees("topics no longer fit")
    assert len(library) == 10


def test_a_file_that_needs_a_mapping_is_not_uploaded_twice(library, log_in, tmp_path):
    staff = log_in()
    staff.upload(save(tmp_path / "a.csv", "Werk;Verfasser\nSalz;Varga, Ilse\n"))
    staff.sees("in the Columns field")
    staff.page.get_by_label("Columns").fill("Werk=title")
    staff.click("Plan again")
    staff.sees("The plan: 1 added")
    staff.click("Discard this upload")
    staff.sees("discarded")
    assert (len(library), list(library.instance.jobs.glob("*/uploads/*"))) == (0, [])


def test_two_people_correct_one_record_and_a_version_is_restored(library, log_in):
    add(library, books := shelf(1))
    people = [log_in() for _ in range(3)]
    for staff in people:
        staff.page.goto("/staff/records/r1")
    for staff, field, value in zip(
        people, ("year", "title", "year"), ("1800", "Mead", "1801"), strict=True
    ):
        staff.page.locator(f"[name={field}]").fill(value)
        staff.click("Save corrections")
        staff.sees("has been changed to “1800”" if value == "1801" else f"Corrected: {field}.")
    assert (library.record("r1").year, library.record("r1").title) == (1800, "Mead")
    people[0].click("Take back all corrections")
    people[0].sees("has changed since you opened it")
    people[1].click("Restore")
    people[1].sees("as it was in version 2")
    assert (library.record("r1").year, library.record("r1").title) == (1800, books[0]["title"])


def test_any_record_can_be_found_and_reinstated(library, log_in):
    add(library, numbered(shelf(120), first=500))
    library.remove(*(f"r{number}" for number in range(1, 61)))
    staff = log_in()
    for query in ("r88", "587"):
        staff.page.goto(f"/staff/records/?q={query}")
        expect(staff.page.locator("main a[href$='/r88']")).to_have_count(1)
    staff.page.goto("/staff/records/?q=book")
    staff.click("Next", "link")
    expect(staff.page.locator("main p .count")).to_have_count(10)
    staff.click("60 withdrawn records", "link")
    staff.click("Next", "link")
    staff.page.get_by_role("button", name="Reinstate").last.click()
    staff.sees("Reinstated r1.")
