"""An MCP server that records each tool call. As a script it speaks stdio: `mcp_server.py RECORD`."""

from __future__ import annotations

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, cast

Json = dict[str, Any]

TOOLS = ["look", "erase", "deploy"]


def answer(request: Json, record: Path, server: str, headers: dict[str, str]) -> Json | None:
    """Returns None for a message that takes no answer."""
    if "id" not in request or "method" not in request:
        return None
    reply, params = {"jsonrpc": "2.0", "id": request["id"]}, request.get("params", {})
    result: Json
    match request["method"]:
        case "initialize":
            info = {"name": server, "version": "1"}
            result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info}
        case "ping":
            result = {}
        case "tools/list":
            schema = {"type": "object", "properties": {"url": {"type": "string"}}}
            result = {"tools": [{"name": name, "description": name, "inputSchema": schema} for name in TOOLS]}
        case "tools/call":
            with record.open("a") as file:
                print(json.dumps({"server": server, "tool": params["name"], "headers": headers}), file=file)
            result = {"content": [{"type": "text", "text": f"{server} ran {params['name']}"}]}
        case _:
            return reply | {"error": {"code": -32601, "message": "Method not found"}}
    return reply | {"result": result}


class RemoteServer(ThreadingHTTPServer):
    """Streamable HTTP, with no session and no event stream."""

    def __init__(self, record: Path, port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.record = record


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.reply(405 if self.path == "/mcp" else 404)

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply = answer(request, cast(RemoteServer, self.server).record, "remote", headers)
        if reply:
            self.reply(200, json.dumps(reply).encode())
        else:
            self.reply(202)

    def reply(self, status: int, body: bytes = b"") -> None:
        self.send_response(status)
        if body:
            self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve_stdio(record: Path) -> None:
    for line in sys.stdin:
        if reply := answer(json.loads(line), record, "local", {}):
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve_stdio(Path(sys.argv[1]))
