"""Calls the services by operationId, and holds each reply to the description that they serve."""

import json

import requests
from jsonschema import Draft202012Validator
from openapi import operations, parameters_of, resolve

SERVICES = ("reservation", "payment")


def closed(node):
    """Replies may gain fields one day, but today they must have none that is not described."""
    if not isinstance(node, dict):
        return node
    copy = {key: closed(value) for key, value in node.items()}
    return {"additionalProperties": False} | copy if "properties" in node else copy


def validate(value, schema, components):
    root = schema | {"components": closed(components)}
    Draft202012Validator(root, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(value)


class Caller:
    def __init__(self, stack):
        self.stack = stack
        self.key = stack.setting("HOLDFAST_API_KEY")
        self.documents = {
            service: requests.get(f"{self.url(service)}/openapi.json", timeout=30).json()
            for service in SERVICES
        }
        self.operations = {
            operation["operationId"]: (service, method, path, operation)
            for service, document in self.documents.items()
            for method, path, operation in operations(document)
        }
        self.succeeded = set()
        self.errors = []

    def url(self, service):
        return f"http://127.0.0.1:{self.stack.port(f'{service}-1')}"

    def send(self, name, *ids, body=None, headers=None, **changes):
        """Sends the description's example, but for the ids of the path and the given fields."""
        service, method, path, operation = self.operations[name]
        document = self.documents[service]
        examples = {"path": {}, "query": {}}
        for parameter in parameters_of(document, path, operation):
            if "example" in parameter:
                examples[parameter["in"]][parameter["name"]] = parameter["example"]
        if body is None and "requestBody" in operation:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            body = resolve(document, schema)["examples"][0] | changes
        reply = requests.request(
            method,
            self.url(service)
            + path.format(**examples["path"] | dict(zip(examples["path"], ids, strict=False))),
            params=examples["query"],
            json=body,
            headers={"Authorization": f"Bearer {self.key}"} | (headers or {}),
            timeout=60,
        )
        described = operation["responses"][str(reply.status_code)]["content"]
        kind = reply.headers["Content-Type"].split(";")[0]
        value = reply.json() if kind.endswith("json") else reply.text
        validate(value, described[kind]["schema"], document["components"])
        if reply.ok:
            self.succeeded.add(name)
        else:
            assert value["code"] in described[kind]["examples"], name
            self.errors.append(f"{reply.headers} {reply.text}")
        return reply.status_code, value

    def __call__(self, name, *ids, **options):
        status, value = self.send(name, *ids, **options)
        assert status < 300, value
        return value

    def sandbox(self, merchant_uid, control, **body):
        url = f"http://127.0.0.1:{self.stack.port('sandbox')}/sandbox/payments/{merchant_uid}"
        requests.post(f"{url}/{control}", json=body, timeout=60).raise_for_status()

    def events_on_kafka(self):
        lines = self.stack.holdfast("events", "--from-start", "--exit-at-end").stdout.splitlines()
        return [json.loads(line) for line in lines]
