"""Writes the library's types and methods from the OpenAPI document. With --check, it fails if they are out of date.

datamodel-code-generator writes the types. This file names the document's inline objects for it, and writes a
method for each operation, whose signature is the operation's fields.
"""

import json
import keyword
import re
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
DOCUMENT = ROOT.parents[1] / "contracts" / "memweir-api" / "openapi.json"
HEADER = "# Generated from the OpenAPI document by scripts/generate. Do not edit."
JSON, FORM = "application/json", "multipart/form-data"
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}

# What makes a type. The server checks the rest, such as lengths.
SHAPE = {
    "type",
    "format",
    "enum",
    "items",
    "properties",
    "additionalProperties",
    "required",
    "anyOf",
    "oneOf",
    "description",
}

# These take a date or an age such as 7d as well as a time, so the document gives them no format.
TIMES = {"as_of", "date_from", "date_to"}


def snake(name: str) -> str:
    name = re.sub(r"(?<=[a-z0-9])([A-Z])", r"_\1", name).replace("-", "_").lower()
    return name + "_" * keyword.iskeyword(name)


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in snake(name).split("_"))


def singular(name: str) -> str:
    return re.sub(r"(?<![su])s$", "", re.sub(r"ies$", "y", name))


class Types:
    """The types of one module. An inline object is named after its place, so no addition renames another."""

    def __init__(self, components: dict[str, Schema]) -> None:
        self.components = components
        self.named: dict[str, Schema] = {}

    def add(self, schema: Schema | bool, name: str, stem: str = "") -> Schema:
        """Returns the schema with references in place of its objects. Their own objects' names start with stem."""
        if not isinstance(schema, dict):
            return {}
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            target = self.components[name]
            if name in self.named:
                return schema | {"$ref": f"#/$defs/{name}"}
            return self.add(target, name) | {key: schema[key] for key in schema if key == "description"}
        schema = {key: schema[key] for key in schema if key in SHAPE}
        if "items" in schema:
            schema["items"] = self.add(schema["items"], singular(name))
        if "additionalProperties" in schema and "properties" not in schema:
            schema["additionalProperties"] = self.add(schema["additionalProperties"], name + "Value")
        for union in {"anyOf", "oneOf"} & schema.keys() if "properties" not in schema else ():
            schema[union] = [self.add(member, name) for member in schema[union]]
        if "properties" not in schema:
            return schema
        while name in self.named:
            name += "Item"
        named = self.named[name] = {"type": "object", "required": schema.get("required", [])}
        named["properties"] = {
            field: self.add(inner, (stem or name) + pascal(field)) for field, inner in schema["properties"].items()
        }
        reference: Schema = {"$ref": f"#/$defs/{name}"}
        if "null" in schema.get("type", ()):
            reference = {"anyOf": [reference, {"type": "null"}]}
        return reference | {key: schema[key] for key in schema if key == "description"}

    def source(self, doc: str, *options: str) -> str:
        command = [sys.executable, "-m", "datamodel_code_generator", "--ignore-pyproject", *options]
        command += ["--input-file-type", "jsonschema", "--target-python-version", "3.11", "--formatters", "builtin"]
        command += ["--skip-root-model", "--enum-field-as-literal", "all", "--output-datetime-class", "datetime"]
        command += ["--use-field-description", "--use-single-line-docstring", "--use-double-quotes"]
        command += ["--custom-file-header", f'{HEADER}\n"""{doc}"""']
        schemas = json.dumps({"$defs": dict(sorted(self.named.items()))})
        return subprocess.run(command, input=schemas, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def annotation(schema: Schema, module: str) -> str:
    """Spells the type of a schema that Types.add has returned."""
    if "$ref" in schema:
        return f"{module}.{schema['$ref'].rpartition('/')[2]}"
    if "enum" in schema:
        return f"Literal[{', '.join(json.dumps(value) for value in schema['enum'])}]"
    match schema.get("type"):
        case list(kinds):
            return " | ".join(annotation(schema | {"type": kind}, module) for kind in kinds if kind != "null")
        case "array":
            return f"Sequence[{annotation(schema.get('items', {}), module)}]"
        case "object":
            return "Mapping[str, Any]" if module == "params" else "dict[str, Any]"
        case "string" if schema.get("format") == "date-time":
            return "datetime | str"
        case kind:
            return SCALARS.get(str(kind), "Any")


@dataclass(frozen=True)
class Parameter:
    field: str
    place: str
    annotation: str
    required: bool = False
    doc: str = ""

    @property
    def name(self) -> str:
        return snake(self.field)

    def __str__(self) -> str:
        return f"{self.name}: {self.annotation}" + ("" if self.required else " | None = None")


class Operation:
    def __init__(self, method: str, path: str, spec: Schema, replies: Types, requests: Types) -> None:
        self.method, self.path, self.spec, self.requests = method.upper(), path, spec, requests
        self.name, self.stem = snake(spec["operationId"]), pascal(spec["operationId"])
        self.content: Schema = spec.get("requestBody", {}).get("content", {})
        self.parameters = self.read_parameters()
        names = [parameter.name for parameter in self.parameters]
        if len(set(names)) < len(names):
            sys.exit(f"{self.name} has two fields of one name: {names}")

        content = [reply["content"] for status, reply in spec["responses"].items() if status.startswith("2")]
        self.call, self.reply, self.fields = "_json", "", {}
        if JSON in content[0]:
            # Of several replies, the one that requires least describes them all.
            schema = min(
                (each[JSON]["schema"] for each in content), key=lambda s: len(self.resolve(s).get("required", ()))
            )
            named = replies.add(schema, self.stem + "Reply", self.stem)
            self.reply = annotation(named, "types")
            self.fields = replies.named.get(self.reply.removeprefix("types."), {}).get("properties", {})
        else:
            self.call = "_export" if "application/x-ndjson" in content[0] else "_bytes"

    def resolve(self, schema: Schema) -> Schema:
        name: str = schema.get("$ref", "").rpartition("/")[2]
        return self.requests.components[name] if name else schema

    def parameter(self, field: str, place: str, schema: Any, required: bool) -> Parameter:
        schema = schema if isinstance(schema, dict) else {}
        items = schema.get("items", {})
        if "properties" in items and "additionalProperties" not in items:  # such as a model's messages, as they are
            schema = schema | {"items": {"type": "object"}}
        named = self.requests.add(schema, self.stem + pascal(field))
        kind = "datetime | date | str" if field in TIMES else annotation(named, "params")
        return Parameter(field, place, kind, required, named.get("description", ""))

    def read_parameters(self) -> list[Parameter]:
        found = []
        form = self.content.get(FORM, {}).get("schema", {})
        for each in self.spec.get("parameters", []):
            place = each["in"] if "schema" in each else "json_query"
            schema = each["schema"] if "schema" in each else each["content"][JSON]["schema"]
            if place in ("query", "json_query") and each["name"] in form.get("properties", ()):
                place = "form"
            if (each["name"], place) != ("store", "path"):
                found.append(self.parameter(each["name"], place, schema, each.get("required", False)))
        if JSON in self.content:
            body = self.resolve(self.content[JSON]["schema"])
            for field, schema in body.get("properties", {}).items():
                found.append(self.parameter(field, "body", schema, field in body.get("required", ())))
        elif self.content:
            field, place = (form["required"][0], "form_file") if form else ("file", "file")
            found.append(Parameter(field, place, "Upload", True, "Bytes, a path, a binary file or an export."))
        rank = {"path": 0, "file": 1, "form_file": 1, "header": 3}
        return sorted(found, key=lambda parameter: (not parameter.required, rank.get(parameter.place, 2)))

    def row(self) -> str:
        fields = "".join(f'        "{p.name}": ("{p.place}", "{p.field}"),\n' for p in self.parameters)
        replies = tuple(int(s) for s, reply in self.spec["responses"].items() if s.isdigit() and "content" in reply)
        return (
            f'_{self.name.upper()} = Operation(\n    "{self.method}",\n    "{self.path}",\n    {replies},\n'
            f"    {{\n{fields}    }},\n)\n"
        )

    def methods(self, asynchronous: bool) -> str:
        define, wait, prefix = ("async def", "await ", "Async") if asynchronous else ("def", "", "")
        returns = self.reply or {"_export": prefix + "Export", "_bytes": "bytes"}[self.call]
        summary = self.spec["summary"].rstrip(".") + "."
        if self.spec.get("x-role", "read") != "read":
            summary += f" Needs the role {self.spec['x-role']}."
        arguments = ", ".join(filter(None, [f"_{self.name.upper()}", "locals()", self.reply]))
        call = f"return {wait}self.{self.call}({arguments})"
        parameters = [
            replace(p, annotation=prefix + "Upload") if p.annotation == "Upload" else p for p in self.parameters
        ]
        return function(f"{define} {self.name}", parameters, returns, summary, call) + self.iterator(prefix)

    def iterator(self, prefix: str) -> str:
        """Returns the method that goes through all pages' items, if the operation reads one list in pages."""
        names = {parameter.name for parameter in self.parameters}
        lists = {field: s["items"] for field, s in self.fields.items() if "$ref" in s.get("items", ())}
        paged = "cursor" in names and "next_cursor" in self.fields or "offset" in names and "total" in self.fields
        if self.method != "GET" or len(lists) != 1 or not paged:
            return ""
        [(field, item)] = lists.items()
        kept = [parameter for parameter in self.parameters if parameter.name not in ("cursor", "offset")]
        kept = [replace(p, field="page_size", doc="") if p.name == "limit" else p for p in kept]
        name = "def iter_" + re.sub("^(list|get)_", "", self.name)
        call = f'return self._items(_{self.name.upper()}, locals(), {self.reply}, "{field}")'
        summary = f"Yield the {field} of every page of {self.name}."
        return function(name, kept, f"{prefix}Iterator[{annotation(item, 'types')}]", summary, call)


def function(head: str, parameters: list[Parameter], returns: str, summary: str, body: str) -> str:
    positional = [p for p in parameters if p.required] or [p for p in parameters if p.name == "query"]
    named = [p for p in parameters if p not in positional]
    signature = "".join(f"        {each},\n" for each in ["self", *positional, *["*"] * bool(named), *named])
    described = "".join(f"            {p.name}: {p.doc}\n" for p in positional + named if p.doc)
    doc = f"{summary}\n\n        Args:\n{described}        " if described else summary
    doc = doc.replace("\\", "\\\\").replace('"""', "'''")
    return f'\n    {head}(\n{signature}    ) -> {returns}:\n        """{doc}"""\n        {body}\n'


IMPORTS = """
from __future__ import annotations

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import Any, Literal

from . import params, types
from ._export import AsyncExport, Export
from ._http import AsyncConnection, Connection
from ._request import AsyncUpload, Operation, Upload

"""


def generate(document: Schema) -> dict[str, str]:
    """Returns the generated modules' texts by their file names."""
    replies, requests = Types(document["components"]["schemas"]), Types(document["components"]["schemas"])
    operations = [
        Operation(method, path, spec, replies, requests)
        for path, item in document["paths"].items()
        for method, spec in item.items()
    ]
    operations.sort(key=lambda operation: operation.name)
    methods = f'{HEADER}\n"""A method for each operation of version 2."""\n{IMPORTS}'
    methods += "".join(operation.row() for operation in operations)
    for prefix in ("", "Async"):
        methods += f"\n\nclass {prefix}Operations({prefix}Connection):"
        methods += "".join(operation.methods(bool(prefix)) for operation in operations)
    dataclasses = ["--output-model-type", "dataclasses.dataclass", "--keyword-only"]
    dictionaries = ["--output-model-type", "typing.TypedDict", "--no-use-closed-typed-dict"]
    return {
        "_operations.py": methods,
        "types.py": replies.source(
            "The server's replies. A newer server may send values that no Literal lists.", *dataclasses
        ),
        "params.py": requests.source("The dictionaries that requests take.", *dictionaries),
    }


def main() -> None:
    for name, text in generate(json.loads(DOCUMENT.read_text(encoding="utf-8"))).items():
        path = ROOT / "src" / "memweir" / name
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} differs from the OpenAPI document; run scripts/generate")


if __name__ == "__main__":
    main()
