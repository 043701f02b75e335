"""Have memora and the MCP server-memory write their own files, for internal/transfer's tests.

Needs memora-mcp (PyPI), and mcp-server-memory (npm's @modelcontextprotocol/server-memory) on PATH.
The committed files come from versions 0.3.3 and 2026.8.31. From the repository's root:

    python scripts/reference/import_inputs.py
"""

import asyncio
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

TESTDATA = Path("internal/transfer/testdata")

Call = tuple[str, dict[str, Any]]

MEMORA_CALLS: list[Call] = [
    ("memory_create", {"content": "The ferry leaves at seven", "tags": ["travel"], "metadata": {"pier": 4}}),
    ("memory_create", {"content": "The ferry leaves at eight", "tags": ["travel"]}),
    ("memory_create", {"content": "A note that is soon deleted"}),
    ("memory_create", {"content": "Zoë's café sells the tickets", "metadata": {"project": "harbour"}}),
    ("memory_create_issue", {"content": "The gangway light flickers", "severity": "major"}),
    ("memory_create_todo", {"content": "Repaint the timetable board"}),
    ("memory_link", {"from_id": 2, "to_id": 1, "edge_type": "supersedes"}),
    ("memory_link", {"from_id": 4, "to_id": 2, "edge_type": "references"}),
    ("memory_link", {"from_id": 5, "to_id": 6, "edge_type": "related_to"}),
    ("memory_delete", {"memory_id": 3}),
    ("memory_export", {}),
]

ENTITIES = [
    {"name": "Marigold", "entityType": "ferry", "observations": ["Carries forty cars", "Was built in 1998"]},
    {"name": "North Pier", "entityType": "place", "observations": []},
]
GRAPH_CALLS: list[Call] = [
    ("create_entities", {"entities": ENTITIES}),
    ("create_relations", {"relations": [{"from": "Marigold", "to": "North Pier", "relationType": "docks_at"}]}),
]


async def run(command: list[str], env: dict[str, str], calls: list[Call]) -> str:
    """Make the calls on a server of that command, and return the text of the last result."""
    server = StdioServerParameters(command=command[0], args=command[1:], env=env)
    async with stdio_client(server) as (read, write), ClientSession(read, write) as session:
        await session.initialize()
        for name, arguments in calls:
            result = await session.call_tool(name, arguments)
            if result.isError:
                raise RuntimeError(f"{name}: {result.content}")
        return str(result.content[0].text)


def dump(path: Path) -> str:
    """Return the SQL that rebuilds the tables on any engine, so without the triggers and the full-text index."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("DROP TABLE IF EXISTS memories_fts")
        return "".join(f"{line}\n" for line in db.iterdump() if not line.startswith(("BEGIN", "COMMIT", "CREATE TRIG")))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        database, graph = Path(folder, "memories.db"), Path(folder, "memory.jsonl")
        settings = {
            "HOME": folder,
            "MEMORA_DB_PATH": str(database),
            "MEMORA_ALLOW_ANY_TAG": "1",
            "MEMORA_EMBEDDING_MODEL": "tfidf",
            "MEMORA_LLM_ENABLED": "false",
        }
        export = asyncio.run(run([sys.executable, "-m", "memora", "--no-graph"], settings, MEMORA_CALLS))
        (TESTDATA / "memora.json").write_text(json.dumps(json.loads(export), indent=2) + "\n", encoding="utf-8")
        (TESTDATA / "memora.sql").write_text(dump(database), encoding="utf-8")
        asyncio.run(run(["mcp-server-memory"], {"MEMORY_FILE_PATH": str(graph)}, GRAPH_CALLS))
        (TESTDATA / "server-memory.jsonl").write_bytes(graph.read_bytes())


if __name__ == "__main__":
    main()
