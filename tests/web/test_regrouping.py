"""Tests the regrouping of search results on the site: its groups, rate limit and cache."""

from types import SimpleNamespace

from catalog.web import regrouping
from support import configure

SEARCH = "/search?view=regrouped&q="


def test_every_match_is_in_one_group(client, small):
    groups = client.get("/api/regroup?q=bees+OR+violins").json
    ids = [hit["id"] for group in groups for hit in group["hits"]]
    assert len(groups) > 1
    assert len(ids) == len(set(ids)) == 24
    page = client.get(f"{SEARCH}bees+OR+violins").text
    assert all(f'href="/records/{id}"' in page for id in ids)


def test_regrouping_is_rate_limited_and_a_cached_answer_does_not_count(client, small, monkeypatch):
    clock = SimpleNamespace(time=lambda: 100)
    monkeypatch.setattr(regrouping, "time", clock)
    monkeypatch.setattr("limits.storage.memory.time", clock)
    configure(small, "regroupings_per_minute = 1")
    assert [client.get(f"{SEARCH}bees").status_code for _ in range(2)] == [200, 200]
    refusal = client.get(f"{SEARCH}violins")
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "61")
    assert client.get("/search?q=violins").status_code == 200
    clock.time = lambda: 161
    assert client.get(f"{SEARCH}violins").status_code == 200


def test_a_cached_answer_does_not_outlive_a_withdrawal(client, small):
    assert '"r1"' in client.get("/api/regroup?q=bees").text
    small.remove("r1")
    assert '"r1"' not in client.get("/api/regroup?q=bees").text


def test_the_owner_can_turn_it_off(client, small):
    assert "view=regrouped" in client.get("/search?q=bees").text
    configure(small, "regroupings_per_minute = 0")
    assert "view=regrouped" not in client.get("/search?q=bees").text
    assert client.get("/api/regroup?q=bees").status_code == 403
