"""Prints the hooks that Codex finds, with the key and the hash that trust one: `codex_hooks.py CODEX`."""

from __future__ import annotations

import json
import subprocess
import sys
from typing import Any


def main() -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.argv[1], "app-server"], stdin=pipe, stdout=pipe, text=True) as codex:

        def ask(method: str, params: dict[str, Any]) -> Any:
            assert codex.stdin and codex.stdout
            print(json.dumps({"id": method, "method": method, "params": params}), file=codex.stdin, flush=True)
            return next(reply for reply in map(json.loads, codex.stdout) if reply.get("id") == method)["result"]

        ask("initialize", {"clientInfo": {"name": "rig", "version": "1"}})
        json.dump([hook for folder in ask("hooks/list", {})["data"] for hook in folder["hooks"]], sys.stdout)


if __name__ == "__main__":
    main()
