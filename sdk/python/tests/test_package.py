"""The library as others get it, and as it will be generated."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from rig import LIBRARY

from memweir import Memweir

PROGRAM = """
import importlib.metadata, pathlib, sys
import memweir

assert pathlib.Path(memweir.__file__).is_relative_to(sys.prefix)
assert pathlib.Path(memweir.__file__).with_name("py.typed").exists()
assert memweir.__version__ == importlib.metadata.version("memweir")
memory = memweir.Memweir()
memory.absorb(["Deploys are frozen on Fridays"], project=sys.argv[1])
print(memory.search("can I ship on Friday?", project=sys.argv[1]).results[0].content)
"""


def run(*command: str | Path, cwd: Path, **env: str) -> str:
    return subprocess.run(command, cwd=cwd, env=os.environ | env, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture
def clone(tmp_path: Path) -> Path:
    """A folder with what the repository has of the library."""
    shutil.copytree(LIBRARY, tmp_path / "clone" / "sdk" / "python", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "clone"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_is_installed_outside_the_checkout(
    memory: Memweir, project: str, clone: Path, tmp_path: Path, source: str
) -> None:
    if source == "wheel":  # which build makes from the source archive
        run(sys.executable, "-m", "build", "--outdir", tmp_path, "sdk/python", cwd=clone)
        [package] = map(str, tmp_path.glob("*.whl"))
    else:
        git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        for command in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "Add the library"]):
            run(*git, *command, cwd=clone)
        package = f"git+{clone.as_uri()}#subdirectory=sdk/python"
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    python = tmp_path / "venv" / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile", package, cwd=tmp_path)
    printed = run(python, "-c", PROGRAM, project, cwd=tmp_path, MEMWEIR_SERVER=memory.url, MEMWEIR_TOKEN=memory.token)
    assert printed == "Deploys are frozen on Fridays\n"


def test_a_new_operation_is_drift_until_it_is_generated(memory: Memweir, clone: Path) -> None:
    document, library = memory.get_open_api(), clone / "sdk" / "python"
    document["paths"]["/api/v2/{store}/notes"] = {
        "get": document["paths"]["/api/v2/{store}/documents"]["get"] | {"operationId": "listNotes"}
    }
    (path := clone / "contracts" / "memweir-api" / "openapi.json").parent.mkdir(parents=True)
    path.write_text(json.dumps(document))
    before = run(sys.executable, "tools/surface.py", cwd=library).splitlines()
    with pytest.raises(subprocess.CalledProcessError):
        run(sys.executable, "tools/generate.py", "--check", cwd=library)
    run(sys.executable, "tools/generate.py", cwd=library)
    run(sys.executable, "-c", "import memweir; memweir.AsyncMemweir.iter_notes", cwd=library / "src")
    after = run(sys.executable, "tools/surface.py", cwd=library).splitlines()
    assert {*before, "memweir.Memweir.list_notes(cursor)", "memweir.types.ListNotesReply.total"} <= set(after)
