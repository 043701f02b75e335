"""Prints the library's public names, parameters and fields, one a line, for contracts/surface. It imports none of them."""

import ast
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "src" / "memweir"
SOURCES = {path.stem: ast.parse(path.read_text(encoding="utf-8")).body for path in PACKAGE.glob("*.py")}


def name_of(node: ast.stmt) -> str:
    match node:
        case (
            ast.ClassDef(name=name)
            | ast.FunctionDef(name=name)
            | ast.AsyncFunctionDef(name=name)
            | ast.AnnAssign(target=ast.Name(id=name))
            | ast.Assign(targets=[ast.Name(id=name)])
        ):
            return name
    return "_"


def is_public(name: str) -> bool:
    return not name.startswith("_") or name.endswith("__") and name != "__all__"


def definitions(module: str) -> dict[str, ast.stmt]:
    """Returns what a module defines, and what it imports from the package's other modules."""
    found: dict[str, ast.stmt] = {}
    for node in SOURCES[module]:
        if isinstance(node, ast.ImportFrom) and node.level and node.module:
            found |= {name: inner for inner in SOURCES[node.module] if (name := name_of(inner)) in imported(node)}
        else:
            found[name_of(node)] = node
    return found


def imported(node: ast.ImportFrom) -> set[str]:
    return {alias.name for alias in node.names}


CLASSES = {node.name: node for body in SOURCES.values() for node in body if isinstance(node, ast.ClassDef)}


def members(node: ast.ClassDef, exported: set[str]) -> Iterator[ast.stmt]:
    """Includes those of the bases that are not listed themselves."""
    yield from node.body
    for base in node.bases:
        if isinstance(base, ast.Name) and base.id in CLASSES and base.id not in exported:
            yield from members(CLASSES[base.id], exported)


def lines(path: str, node: ast.stmt, exported: set[str]) -> Iterator[str]:
    yield path + (" async" if isinstance(node, ast.AsyncFunctionDef) else "")
    if isinstance(node, ast.ClassDef):
        for member in members(node, exported):
            if is_public(name_of(member)):
                yield from lines(f"{path}.{name_of(member)}", member, exported)
    elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        positional = [arg.arg for arg in node.args.posonlyargs + node.args.args if arg.arg != "self"]
        yield from (f"{path}({name}) at {index}" for index, name in enumerate(positional))
        yield from (f"{path}({arg.arg})" for arg in node.args.kwonlyargs)


def surface() -> Iterator[str]:
    for module, body in SOURCES.items():
        if module == "__init__":
            prefix, nodes = "memweir", definitions(module)
        elif is_public(module):
            prefix, nodes = f"memweir.{module}", {name_of(node): node for node in body}
        else:
            continue
        for name, node in nodes.items():
            if is_public(name):
                yield from lines(f"{prefix}.{name}", node, set(nodes))


if __name__ == "__main__":
    print("\n".join(sorted(set(surface()))))
