"""Tests staff login: session expiry, the limit on wrong passwords, and the pages for refusals."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import pytest

from catalog.admin.login import Authenticator
from catalog.support.progress import silent
from catalog.web import create_app
from catalog.writing.transaction import write_lock
from support import serving

PASSWORD = "long enough"
TOKEN = re.compile(r'name="csrf_token" value="(.+?)"')


@pytest.fixture
def instance(small):
    Authenticator(small.instance).set_password(PASSWORD)
    return small.instance


def visitor(instance, cookie=None):
    """A client of an app of its own, as after a restart."""
    client = create_app(instance.folder).test_client()
    if cookie:
        client.set_cookie("catalog_staff", cookie, path="/staff")
    return client


def post(client, path, address="127.0.0.1", **form):
    token = TOKEN.search(client.get("/staff/login").text)[1]
    environ = {"REMOTE_ADDR": address}
    return client.post(path, data={"csrf_token": token} | form, environ_base=environ)


def log_in(client):
    assert post(client, "/staff/login", password=PASSWORD).status_code == 303
    return client.get_cookie("catalog_staff", path="/staff").value


def is_logged_in(client):
    return client.get("/staff/").status_code == 200


def advance_time(instance, seconds):
    for path in (instance.folder / "logins").iterdir():
        os.utime(path, (path.stat().st_mtime - seconds,) * 2)


def test_logging_out_ends_that_session_everywhere_and_no_other(instance, small):
    one, other = visitor(instance), visitor(instance)
    cookie, _ = log_in(one), log_in(other)
    copy = visitor(instance, cookie)
    assert is_logged_in(copy)
    post(one, "/staff/logout")
    assert (is_logged_in(copy), is_logged_in(visitor(instance, cookie)), is_logged_in(other)) == (
        False,
        False,
        True,
    )
    refused = post(copy, "/staff/records/r1/withdraw")
    assert (refused.status_code, len(small)) == (403, 36)
    assert 'href="/staff/login"' in refused.text and "Log out" not in refused.text


def test_logging_in_again_ends_the_earlier_session(instance):
    client = visitor(instance)
    first, _ = log_in(client), log_in(client)
    assert is_logged_in(client) and not is_logged_in(visitor(instance, first))


def test_a_session_expires_on_the_server(instance):
    log_in(client := visitor(instance))
    advance_time(instance, 11 * 3600)
    assert is_logged_in(client)
    advance_time(instance, 3601)
    assert not is_logged_in(client)
    log_in(client)
    assert len(list(instance.folder.glob("logins/*.session"))) == 1


def test_staff_log_in_and_out_during_a_write_and_the_files_are_private(instance):
    client = visitor(instance)
    with write_lock(instance, silent):
        post(client, "/staff/login", password="wrong")
        log_in(client)
        made = [instance.folder / "logins", *instance.folder.glob("logins/*")]
        assert len(made) > 2 and {path.stat().st_mode & 0o077 for path in made} == {0}
        post(client, "/staff/logout")
        assert not is_logged_in(client)


def test_a_stale_token_gets_a_link_to_log_in(instance):
    log_in(client := visitor(instance))
    refused = post(client, "/staff/records/r1/withdraw", csrf_token="stale")
    assert refused.status_code == 400 and 'href="/staff/login"' in refused.text


def test_nobody_logs_in_if_guesses_cannot_be_counted(instance):
    (instance.folder / "logins").touch()
    refused = post(visitor(instance), "/staff/login", password=PASSWORD)
    assert refused.status_code == 503 and str(instance.folder) not in refused.text


def test_an_address_has_thirty_wrong_passwords_an_hour(instance):
    client = visitor(instance)
    for _ in range(6):
        log_in(client)
        assert {post(client, "/staff/login", password="x").status_code for _ in range(5)} == {403}
        advance_time(instance, 61)
    refused = post(client, "/staff/login", password=PASSWORD)
    assert refused.status_code == 429 and 60 < int(refused.headers["Retry-After"]) < 3600
    assert post(client, "/staff/login", "127.0.0.2", password=PASSWORD).status_code == 303
    advance_time(instance, 3600)
    log_in(client)


def test_four_servers_allow_five_concurrent_guesses_in_all(instance):
    def guess(address):
        opener = build_opener(HTTPCookieProcessor())
        token = TOKEN.search(opener.open(f"{address}/staff/login").read().decode())[1]
        form = urlencode({"csrf_token": token, "password": "wrong"}).encode()
        with pytest.raises(HTTPError) as refusal:
            opener.open(f"{address}/staff/login", form)
        return refusal.value.code

    with ExitStack() as stack, ThreadPoolExecutor(16) as pool:
        servers = [serving("serve", "--instance", instance.folder) for _ in range(4)]
        addresses = list(pool.map(stack.enter_context, servers))
        assert sorted(pool.map(guess, addresses * 4)) == [403] * 5 + [429] * 11


def test_an_upload_over_the_limit_gets_a_page_that_states_it(instance, browser, tmp_path):
    with (large := tmp_path / "large.csv").open("wb") as file:
        file.truncate(210_000_000)
    with serving("serve", "--instance", instance.folder) as address:
        page = browser.new_page(base_url=address)
        page.goto("/staff/")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.get_by_label("Files").set_input_files(large)
        page.locator("form[enctype] button").first.click(timeout=90_000)
        assert "200 MB" in page.get_by_role("alert").inner_text()
        page.close()

        # A client that sends in chunks, and reads nothing until it has sent all.
        connection = HTTPConnection(address.removeprefix("http://"))
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST", "/staff/login", (bytes(10**6) for _ in range(210)), form)
        response = connection.getresponse()
        assert response.status == 413 and b"The limit is" in response.read()
    assert not instance.jobs.exists()
