"""Bodies as real HTTP clients and JSON libraries write them."""

import json
from datetime import datetime, timedelta, timezone

import pytest
import requests

SHOW = {"kind": "stock", "capacity": 100, "currency": "USD", "name": "Café 미나"}
BODY = json.dumps(SHOW, ensure_ascii=False).encode()


def create(api, body, content_type="application/json"):
    headers = {"Authorization": f"Bearer {api.key}", "Content-Type": content_type}
    url = f"{api.url('reservation')}/v1/resources"
    return requests.post(url, data=body, headers=headers, timeout=30).json()


@pytest.mark.parametrize(
    "content_type", ["application/json; charset=UTF-8", "application/x-www-form-urlencoded", None]
)
def test_any_content_type_is_read_as_json(api, content_type):
    assert create(api, BODY, content_type)["name"] == SHOW["name"]


def test_a_chunk_may_end_inside_a_character(api):
    assert create(api, iter([BODY[:-4], BODY[-4:]]))["name"] == SHOW["name"]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (datetime(2041, 3, 1, 9, tzinfo=timezone(timedelta(hours=9))), "2041-03-01T00:00:00Z"),
        ("2041-03-01T00:00:00.000Z", "2041-03-01T00:00:00Z"),  # JavaScript
        ("2041-03-01T09:00:00.123456789+09:00", "2041-03-01T00:00:00.123456Z"),  # Go, Java
    ],
)
def test_times_are_read(api, written, read):
    assert create(api, json.dumps(SHOW | {"starts_at": written}, default=str))["starts_at"] == read


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("starts_at", "0001-01-01T00:00:00Z", "in the years 1970 to 9999"),  # Go's unset time
        ("starts_at", "2041-03-01 09:00:00", "with an offset"),
        ("capacity", 100.0, "no point"),
        ("capacity", "100", "quotes"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_cause(api, field, value, cause):
    problem = create(api, json.dumps(SHOW | {field: value}))
    assert problem["field"] == field
    assert cause in problem["detail"]
