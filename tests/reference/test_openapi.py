"""The OpenAPI documents say what the source and the running services do."""

import re

import pytest
import requests
from caller import SERVICES, validate
from local_stack import ROOT
from openapi import load, operations
from openapi_spec_validator import OpenAPIV31SpecValidator


def source_of(*patterns):
    return "".join(file.read_text() for pattern in patterns for file in ROOT.glob(pattern))


def security_of(access):
    """What a constant of service::access allows, in OpenAPI's words."""
    header = source_of("libs/service/include/holdfast/service/api.hpp")
    fields = re.search(rf"Access {access}\{{(.*?)\}};", header, re.DOTALL)[1]
    keys = [{"key": [scope]} for scope in re.findall(r"Role::(\w+)", fields)]
    return keys + [{"token": [role]} for role in re.findall(r"\.(\w+) = true", fields)]


@pytest.mark.parametrize("service", SERVICES)
def test_it_is_openapi_3_1(api, service):
    OpenAPIV31SpecValidator(api.documents[service]).validate()


@pytest.mark.parametrize("service", SERVICES)
def test_it_has_exactly_the_routes_of_the_source_and_their_callers(api, service):
    source = source_of(f"services/{service}/src/*.cpp", "libs/service/src/*.cpp")
    added = re.findall(r'\b(api|router)\.add\(\s*"(\w+)",\s*"(.*?)",\s*(?:\w+::)*(\w*)', source)
    routes = {
        (method.lower(), path): security_of(access) if table == "api" else []
        for table, method, path, access in added
    }
    described = operations(api.documents[service])
    assert {(method, path): each["security"] for method, path, each in described} == routes


def test_it_has_exactly_the_error_codes_of_the_source():
    refusals = re.findall(
        r"((?:case Code::\w+:\s+)+)return (\d+)", source_of("libs/wire/src/problem.cpp")
    )
    made = {(code, status) for cases, status in refusals for code in re.findall(r"::(\w+)", cases)}
    others = source_of("libs/*/src/*pp", "services/reservation/src/*", "services/payment/src/*")
    made |= {(c, s) for s, c in re.findall(r'\.status = (\d+),\s*\.code = "(\w+)"', others)}
    errors = load("errors.yaml").items()
    assert {(code, str(status)) for code, error in errors for status in error["status"]} == made


@pytest.mark.parametrize("service", SERVICES)
def test_its_examples_fit_their_schemas(api, service):
    components = api.documents[service]["components"]
    for name, schema in components["schemas"].items():
        for example in schema.get("examples", []):
            validate(example, {"$ref": f"#/components/schemas/{name}"}, components)
    for example in components["examples"].values():
        validate(example["value"], {"$ref": "#/components/schemas/Problem"}, components)


def test_every_operation_succeeds_with_its_example_and_replies_as_described(tour):
    assert tour.succeeded == set(tour.operations)


@pytest.mark.parametrize("service", SERVICES)
def test_the_page_shows_every_operation_and_no_link_is_dead(api, service):
    page = requests.get(f"{api.url(service)}/docs", timeout=30).text
    anchors = re.findall(r' id="(.*?)"', page)
    links = set(re.findall(r'href="(.*?)"', page))
    assert len(anchors) == len(set(anchors))
    assert links - {f"#{anchor}" for anchor in anchors} == {"openapi.json"}
    assert {f"#{each['operationId']}" for _, _, each in operations(api.documents[service])} < links
