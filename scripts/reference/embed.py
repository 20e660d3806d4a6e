"""Writes the C++ file that puts a service's OpenAPI document, and its page, into its program.

Usage: embed.py SERVICE VERSION OUTPUT
"""

import json
import sys
from pathlib import Path

from openapi import document_of
from page import Page


def main(service: str, version: str, output: str) -> None:
    document = document_of(service, version)
    source = f"""#include "holdfast/service/reference.hpp"

holdfast::service::Reference holdfast::service::embedded_reference() {{
  return {{.openapi = R"embedded({json.dumps(document, separators=(",", ":"))})embedded",
          .page = R"embedded({Page(document).html()})embedded"}};
}}
"""
    Path(output).write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
