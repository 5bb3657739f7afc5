"""Tests access control on the staff pages, and editing records, topics and trees through them."""

import io
import json
import os
import re
import signal
import time

import pytest

from catalog.admin.jobs import Jobs
from catalog.admin.login import Authenticator
from catalog.support.progress import silent
from catalog.writing.transaction import write_lock
from support import records_on, serving, three_subjects

PASSWORD = "long enough"


def post(client, path, **form):
    token = re.search(r'name="csrf_token" value="(.+?)"', client.get("/staff/login").text)[1]
    return client.post(path, data=form | {"csrf_token": token}, follow_redirects=True)


def wait_for_job(client, response):
    for _ in range(600):
        if 'http-equiv="refresh"' not in (page := client.get(response.request.path).text):
            return page
        time.sleep(0.1)
    pytest.fail("The job did not end.")


def routes(client, method):
    values = {"id": "t1", "record": "r1", "tree": 1, "edit": 1, "number": 1}
    rules = client.application.url_map.iter_rules()
    return [
        rule.build({name: values[name] for name in rule.arguments})[1]
        for rule in rules
        if method in rule.methods and (method == "POST" or rule.endpoint.startswith("staff."))
        if rule.endpoint != "staff.login"
    ]


@pytest.fixture
def staff(small, client):
    Authenticator(small.instance).set_password(PASSWORD)
    assert "Staff desk" in post(client, "/staff/login", password=PASSWORD).text
    return client


def test_a_visitor_is_refused_on_every_route_that_writes(small, client):
    writing, before = routes(client, "POST"), small.status()
    assert len(writing) > 10
    assert {client.post(path).status_code for path in [*writing, "/staff/login"]} == {404}
    Authenticator(small.instance).set_password(PASSWORD)
    assert {post(client, path, name="X", topic="t2").status_code for path in writing} == {403}
    assert {client.get(path).location for path in routes(client, "GET")} == {"/staff/login"}
    assert small.status() == before and not small.instance.jobs.exists()
    assert "Set-Cookie" not in client.get("/").headers


def test_staff_are_refused_without_a_token(staff, small):
    responses = [staff.post(path, data={"name": "X"}) for path in routes(staff, "POST")]
    assert {(r.status_code, "CSRF" in r.text) for r in responses} == {(400, True)}


def test_a_new_password_logs_everyone_out(staff, small):
    Authenticator(small.instance).set_password(PASSWORD)
    assert staff.get("/staff/").status_code == 302


def test_guessing_is_limited(staff):
    post(staff, "/staff/logout")
    codes = [post(staff, "/staff/login", password=f"guess {n}").status_code for n in range(6)]
    assert codes == [403] * 5 + [429]
    assert post(staff, "/staff/login", password=PASSWORD).status_code == 429


def test_one_record_is_counted_in_the_singular(staff, small):
    small.remove(*(f"r{number}" for number in range(2, 37)))
    assert "1 record in 1 topic," in staff.get("/staff/").text
    assert "· 1 record ·" in staff.get(f"/staff/topics/{small.topics()[0].id}").text


def test_an_upload_is_reported_and_a_large_one_refused(staff, small, monkeypatch):
    table = "Werk,Shelf mark of ours\n" + "".join(f"Moss {n} {'x' * 900},B\n" for n in range(99))
    file = io.BytesIO(table.encode()), "../../moss.csv"
    page = wait_for_job(staff, post(staff, "/staff/upload", files=file, columns="Werk=title"))
    assert (
        len(small) == 36
        and "Read as CSV or TSV: 99 added" in page
        and "Kept private: Shelf mark of ours" in page
    )
    monkeypatch.setattr("catalog.web.staff.login.MAX_UPLOAD_BYTES", 1000)
    assert post(staff, "/staff/upload", files=(io.BytesIO(b"x" * 2000), "a.txt")).status_code == 413


def test_a_record_is_corrected_moved_withdrawn_and_reinstated(staff, small):
    page = post(staff, "/staff/records/r1/correct", title="<b>Mead</b>", year="1990").text
    assert "Corrected: title." in page and "<b>Mead" not in page
    assert "A year looks like" in post(staff, "/staff/records/r1/correct", year="soon").text
    assert "Moved r1" in post(staff, "/staff/topics/move/r1", topic="t1").text
    assert "/staff/records/r1" in staff.get("/staff/records/?q=mead").text
    assert "Reinstate" in post(staff, "/staff/records/r1/withdraw").text
    assert len(small) == 35
    post(staff, "/staff/records/r1/reinstate")
    post(staff, "/staff/records/r1/revert")
    assert small.record("r1").title == three_subjects()[0]["title"]


def test_topics_are_merged_split_hidden_and_put_back(staff, small):
    before = small.topics()
    assert "Merged" in post(staff, "/staff/topics/t2/merge", topic="t1").text
    assert "into 2 topics" in wait_for_job(staff, post(staff, "/staff/topics/t1/split", parts="2"))
    assert "Unhide" in post(staff, "/staff/topics/t3/hide").text
    for edit in (3, 2, 1):
        assert "Undone" in post(staff, f"/staff/topics/undo/{edit}").text
    assert small.topics() == before


def test_a_job_waits_for_the_write_lock_and_its_crash_is_shown(staff, small):
    before = small.status()
    with write_lock(small.instance, silent):
        started = post(staff, "/staff/trees/", algorithm="kmeans")
        assert "Another change" in post(staff, "/staff/topics/t1/rename", name="X").text
        (job,) = Jobs(small.instance).recent()
        assert not job.has_ended
        os.kill(job.process, signal.SIGKILL)
    assert "stopped unexpectedly" in wait_for_job(staff, started)
    assert small.status() == before


def test_from_login_through_upload_and_clustering_to_a_rename(browser, library, tmp_path):
    Authenticator(library.instance).set_password(PASSWORD)
    path = tmp_path / "shelf.json"
    path.write_text(json.dumps(three_subjects() + records_on("lighthouses")))
    with serving("serve", "--instance", library.instance.folder) as address:
        page, errors = browser.new_page(base_url=address), []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))

        def click(role, name):
            page.get_by_role(role, name=name, exact=True).click(timeout=90_000)

        page.goto("/staff/")
        page.get_by_label("Password").fill(PASSWORD)
        click("button", "Log in")
        page.get_by_label("Files").set_input_files(path)
        click("button", "Upload and see the plan")
        click("button", "Import")
        page.get_by_role("status").filter(has_text="Imported: 48 added").wait_for(timeout=90_000)
        click("link", "Clustering")
        click("link", "nmf")
        page.get_by_label("Top topics").fill("2")
        click("button", "Build a preview")
        click("link", "Compare it with the live tree")
        assert library.status().algorithm != "nmf"
        click("button", "Publish")
        click("link", "Edit the topics")
        assert (library.status().algorithm, len(library.topics())) == ("nmf", 2)
        click("link", library.topics()[0].label)
        page.get_by_label("Name", exact=True).fill("Our own")
        click("button", "Rename")
        page.get_by_role("status").wait_for()
        page.goto("/")
        assert page.get_by_role("link", name="Our own").count()
        page.close()
    assert errors == []
