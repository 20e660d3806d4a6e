"""Shows an OpenAPI document as one HTML page, which has no script and loads nothing."""

import json
import re
from collections.abc import Iterable
from html import escape
from pathlib import Path
from urllib.parse import urlencode

from openapi import Node, load, operations, parameters_of, resolve


def prose(text: str) -> str:
    """Of Markdown, the descriptions use paragraphs and code spans."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)).replace("\n\n", "<br><br>")


def table(heads: list[str], rows: Iterable[Iterable[str]]) -> str:
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    head = "".join(f"<th>{name}</th>" for name in heads)
    return f"<table><tr>{head}</tr>{body}</table>" if body else ""


def link(anchor: str) -> str:
    return f'<a href="#{anchor}">{anchor}</a>'


def pretty(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def bounds(schema: Node) -> str:
    if "maximum" in schema:
        return f"{schema['minimum']} to {schema['maximum']:,}"
    if "maxItems" in schema:
        return f"{schema.get('minItems', 0)} to {schema['maxItems']:,}"
    if "maxLength" in schema:
        return f"{schema.get('minLength', 0)} to {schema['maxLength']:,} characters"
    return escape(schema.get("pattern") or schema.get("format") or "")


class Page:
    def __init__(self, document: Node) -> None:
        self.document = document

    def html(self) -> str:
        info = self.document["info"]
        style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
        sections = "".join(self.section(tag) for tag in self.document["tags"])
        return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{escape(info["title"])}</title><style>{style}</style>
<nav>{self.contents()}</nav>
<main><h1>{escape(info["title"])} <small>{escape(info["version"])}</small></h1>
<p>{prose(info["description"])}</p>
<p>In the examples, <code>$URL</code> is this service and <code>$KEY</code> an API key or a token.
For tools there is <a href="openapi.json">openapi.json</a>.</p>
{sections}{self.objects()}{self.errors()}</main></html>"""

    def tagged(self, tag: Node) -> list[tuple[str, str, Node]]:
        return [found for found in operations(self.document) if tag["name"] in found[2]["tags"]]

    def contents(self) -> str:
        lines = []
        for tag in self.document["tags"]:
            lines.append(f"<b>{link(tag['name'])}</b>")
            lines += [
                f'<a href="#{operation["operationId"]}">{escape(operation["summary"])}</a>'
                for _, _, operation in self.tagged(tag)
            ]
        return "".join(lines) + f"<b>{link('Objects')}</b><b>{link('Errors')}</b>"

    def section(self, tag: Node) -> str:
        heading = f'<h2 id="{tag["name"]}">{tag["name"]}</h2><p>{prose(tag["description"])}</p>'
        return heading + "".join(self.operation(*found) for found in self.tagged(tag))

    def operation(self, method: str, path: str, operation: Node) -> str:
        parameters = parameters_of(self.document, path, operation)
        body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
        schema = resolve(self.document, body.get("schema", {}))
        callers = [
            f"<code>{roles[0]}</code> {scheme}"
            for choice in operation["security"]
            for scheme, roles in choice.items()
        ]
        rows = [
            self.row(each["name"], each.get("required", False), each["schema"], each)
            for each in parameters
        ]
        return f"""<section id="{operation["operationId"]}"><h3>{escape(operation["summary"])}</h3>
<p class="route"><b>{method.upper()}</b> {path}</p>
<div><p>{prose(operation.get("description", ""))}</p>
<p>Credential: {", ".join(callers) or "none"}.</p>
{table(["Parameter", "Type", ""], rows)}{self.fields(schema)}{self.replies(operation)}</div>
<div><pre>{escape(self.curl(method, path, operation, schema))}</pre>{self.example(operation)}</div>
</section>"""

    def curl(self, method: str, path: str, operation: Node, body: Node) -> str:
        given = [p for p in parameters_of(self.document, path, operation) if "example" in p]
        target = path.format(**{p["name"]: p["example"] for p in given})
        query = urlencode({p["name"]: p["example"] for p in given if p["in"] == "query"}, safe=":")
        verb = "" if method == "get" else f"-X {method.upper()} "
        words = [f'curl {verb}"$URL{target}{"?" if query else ""}{query}"']
        if operation["security"]:
            words.append('-H "Authorization: Bearer $KEY"')
        if body:
            words.append(f"-H 'Content-Type: application/json' -d '{pretty(body['examples'][0])}'")
        return " \\\n  ".join(words)

    def example(self, operation: Node) -> str:
        content = next(iter(operation["responses"].values()))["content"]
        schema = resolve(self.document, next(iter(content.values()))["schema"])
        return "".join(
            f"<details><summary>Example of the reply</summary><pre>{escape(pretty(shown))}</pre>"
            "</details>"
            for shown in schema.get("examples", [])
        )

    def replies(self, operation: Node) -> str:
        rows, codes = [], []
        for status, reply in operation["responses"].items():
            content = next(iter(reply["content"].values()))
            codes += content.get("examples", {})
            if status.startswith("2"):
                rows.append([status, self.type_of(content["schema"]), prose(reply["description"])])
        errors = load("errors.yaml")
        own = [link(code) for code in codes if "on" not in errors[code]]
        listed = ", ".join([*own, 'one of the <a href="#Errors">usual errors</a>'])
        refusals = f"<p>Otherwise: {listed}.</p>" if codes else ""
        return table(["Reply", "Type", ""], rows) + refusals

    def type_of(self, node: Node) -> str:
        schema = resolve(self.document, node)
        if "properties" in schema:
            return link(node["$ref"].split("/")[-1])
        if "anyOf" in schema:
            return " or ".join(self.type_of(choice) for choice in schema["anyOf"])
        if "enum" in schema:
            return " | ".join(f"<code>{value}</code>" for value in schema["enum"])
        names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        text = " or ".join(
            f"list of {self.type_of(schema['items'])}" if name == "array" else name
            for name in names
        )
        return f"{text} <small>{bounds(schema)}</small>"

    def row(self, name: str, required: bool, schema: Node, described: Node) -> list[str]:
        label = f"<code>{name}</code>" + (" <small>required</small>" if required else "")
        meaning = described.get("description") or resolve(self.document, schema).get("description")
        return [label, self.type_of(schema), prose(meaning or "")]

    def fields(self, schema: Node) -> str:
        required = schema.get("required", [])
        fields = sorted(schema.get("properties", {}).items(), key=lambda f: f[0] not in required)
        rows = [self.row(name, name in required, field, field) for name, field in fields]
        return f"<p>{prose(schema.get('description', ''))}</p>" + table(["Field", "Type", ""], rows)

    def objects(self) -> str:
        return '<h2 id="Objects">Objects</h2>' + "".join(
            f'<h3 id="{name}">{name}</h3>{self.fields(schema)}'
            for name, schema in sorted(self.document["components"]["schemas"].items())
            if "properties" in schema
        )

    def errors(self) -> str:
        rows = [
            [
                f'<code id="{code}">{code}</code>' + (" <small>usual</small>" * ("on" in error)),
                ", ".join(map(str, error["status"])),
                prose(error["means"]),
            ]
            for code, error in load("errors.yaml").items()
        ]
        heading = f'<h2 id="Errors">Errors</h2><p>Each is a {link("Problem")}.</p>'
        return heading + table(["Code", "Status", ""], rows)
