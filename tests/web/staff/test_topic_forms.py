"""Tests the staff topic pages: double submission, hidden targets, and use during a write."""

import re
from concurrent.futures import ThreadPoolExecutor

import lxml.html
import pytest
from filelock import FileLock
from playwright.sync_api import expect

from catalog.admin.jobs import Jobs
from catalog.admin.login import Authenticator
from catalog.web import create_app
from support import configure, serving

PASSWORD = "long enough"


def form_of(client, path, action, **values):
    """The address and the fields of a form, as a browser would send them."""
    forms = lxml.html.fromstring(client.get(path).text).forms
    form = next(form for form in forms if form.action.endswith(action))
    return {"path": form.action, "data": dict(form.form_values()) | values}


def messages(response):
    return lxml.html.fromstring(response.text).xpath("//p[contains(@class, 'message')]/text()")


@pytest.fixture
def staff(small, client):
    Authenticator(small.instance).set_password(PASSWORD)
    client.post(**form_of(client, "/staff/login", "login", password=PASSWORD))
    return client


@pytest.fixture
def tab(browser, small, request):
    """Logged in to a real server. The parameter says whether JavaScript is on."""
    Authenticator(small.instance).set_password(PASSWORD)
    with (
        serving("serve", "--instance", small.instance.folder) as address,
        browser.new_context(base_url=address, java_script_enabled=request.param) as context,
    ):
        tab = context.new_page()
        tab.goto("/staff/")
        tab.get_by_label("Password").fill(PASSWORD)
        tab.get_by_role("button", name="Log in").click()
        tab.wait_for_url("**/staff/")
        yield tab


def test_a_form_sent_to_two_servers_at_once_makes_one_change(staff, small):
    form = form_of(staff, "/staff/topics/t2", "merge", topic="t1")
    clients = [create_app(small.instance.folder).test_client() for _ in range(2)]
    for client in clients:
        cookie = staff.get_cookie("catalog_staff", path="/staff")
        client.set_cookie(cookie.key, cookie.value, path=cookie.path)
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda client: client.post(**form), clients))
    (edit,) = small.edits.history()
    for client, answer in zip(clients, answers, strict=True):
        assert messages(client.get(answer.location)) == [f"{edit.summary}."]


def test_a_form_sent_twice_starts_one_job(staff, small):
    form = form_of(staff, "/staff/topics/t1", "split")
    assert staff.post(**form).location == staff.post(**form).location
    assert len(Jobs(small.instance).recent()) == 1


def test_an_old_form_works_again_when_it_is_changed_or_follows_another(staff, small):
    form = form_of(staff, "/staff/topics/t1", "rename")
    for name in ("One", "Two", "One"):
        staff.post(form["path"], data=form["data"] | {"name": name})
        assert small.topics()[0].label == name


def test_a_refused_form_can_be_sent_again(staff, small):
    form = form_of(staff, "/staff/topics/t2", "merge", topic="Moss")
    assert messages(staff.post(**form)) == ["This catalog has no topic Moss."]
    small.edits.rename("t1", "Moss")
    assert staff.post(**form).location == "/staff/topics/t1"


@pytest.mark.parametrize("tab", [True, False], indirect=True)
def test_a_double_click_makes_one_change_and_says_so(tab, small):
    def double_click(name):
        tab.get_by_role("button", name=name, exact=True).hover()
        for count in (1, 2):
            tab.mouse.down(click_count=count)
            tab.mouse.up(click_count=count)

    tab.goto("/staff/topics/t2")
    tab.get_by_label("Merge into").fill(small.topics()[0].label.lower())
    double_click("Merge")
    expect(tab.get_by_role("status")).to_have_text(re.compile("^Merged"))
    double_click("Split")
    expect(tab.get_by_role("status")).to_have_text(re.compile("^Split"), timeout=90_000)
    assert (len(small.edits.history()), len(Jobs(small.instance).recent())) == (2, 1)


@pytest.mark.parametrize("tab", [True], indirect=True)
def test_a_second_click_that_lands_on_the_next_page_does_nothing(tab, small):
    tab.goto("/staff/topics/t1")
    tab.get_by_role("button", name="Hide", exact=True).click()
    tab.wait_for_load_state()
    tab.get_by_role("button", name="Unhide").hover()
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    tab.get_by_label("Name", exact=True).fill("Moss")
    tab.get_by_role("button", name="Rename").click()
    expect(tab.get_by_role("heading", level=1)).to_have_text("Moss")
    assert [edit.summary.split()[0] for edit in small.edits.history()] == ["Hid", "Renamed"]


@pytest.mark.parametrize(
    ("path", "action", "public"),
    [("/staff/topics/t2", "merge", 12), ("/staff/records/{}", "{}", 23)],
)
def test_going_into_a_hidden_topic_is_confirmed_on_a_page(staff, small, path, action, public):
    record = small.search("", topic="t2").hits[0].id
    small.edits.hide("t1")
    asked = staff.post(**form_of(staff, path.format(record), action.format(record), topic="t1"))
    assert "is hidden, so" in asked.text and "--force" not in asked.text
    assert len(small.edits.history()) == 1
    form = lxml.html.fromstring(asked.text).forms[-1]
    staff.post(form.action, data=dict(form.form_values()))
    assert sum(topic.size for topic in small.topics()) == public


def test_the_pages_of_topics_and_trees_do_not_wait_for_a_writer(small, staff):
    paths = "/staff/topics/", "/staff/trees/", f"/staff/trees/{small.trees.kept()[0].number}"
    with ThreadPoolExecutor(1) as pool, FileLock(small.instance.lock):
        configure(small, 'public_columns = ["shelf"]')
        for path in paths:
            assert pool.submit(staff.get, path).result(timeout=30).status_code == 200
