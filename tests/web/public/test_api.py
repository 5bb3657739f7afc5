"""Tests the JSON API against its OpenAPI description: routes, examples, limits and fields."""

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate


@pytest.fixture(scope="module")
def description(books):
    return books.get("/api/openapi.json").json


def check(description, response, body):
    schema = response["content"]["application/json"]["schema"]
    Draft202012Validator(schema | {"components": description["components"]}).validate(body)


def test_the_description_is_valid_and_has_every_route(books, description):
    validate(description)
    rules = {rule.rule for rule in books.application.url_map.iter_rules()}
    described = {f"/api{path}".replace("{id}", "<id>") for path in description["paths"]}
    assert {rule for rule in rules if rule.startswith("/api/")} == described | {"/api/openapi.json"}


def test_each_example_gets_the_answer_described(books, description):
    for path, item in description["paths"].items():
        examples = {p["name"]: p["example"] for p in item["get"]["parameters"] if "example" in p}
        url = "/api" + path.format(id=examples.pop("id", ""))
        answer = books.get(url, query_string=examples)
        assert answer.status_code == 200, url
        assert answer.json
        check(description, item["get"]["responses"]["200"], answer.json)


def test_each_stated_maximum_is_enforced(books, description):
    checked = set()
    for path, item in description["paths"].items():
        for parameter in item["get"]["parameters"]:
            if most := parameter["schema"].get("maximum"):
                url = f"/api{path.format(id='t1')}?{parameter['name']}="
                assert books.get(f"{url}{most}").status_code == 200
                refusal = books.get(f"{url}{most + 1}")
                assert refusal.status_code == 400
                check(description, item["get"]["responses"]["default"], refusal.json)
                checked.add(parameter["name"])
    assert {"limit", "page", "depth"} <= checked


def test_a_record_has_no_field_that_is_not_described(books, description):
    described = description["components"]["schemas"]["Record"]["properties"]
    assert set(books.get("/api/records/r1").json) == set(described)


def test_every_suggestion_leads_to_a_page_that_names_it(books):
    found = books.get("/api/suggest?q=ma").json
    assert {suggestion["kind"] for suggestion in found} == {"topic", "author", "title"}
    for suggestion in found:
        assert suggestion["text"].split("'")[0] in books.get(suggestion["url"]).text
