"""Stands in for the app on its socket, and answers each held call with "Allow once" unless it names UNWANTED."""

from __future__ import annotations

import json
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingUnixStreamServer
from typing import cast

from .mock_model import Json

DENY, ALLOW_ONCE = 0, 1  # link::Answer in core/link/held_call.h
UNWANTED = "unwanted"


class App(ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, socket: Path) -> None:
        socket.unlink(missing_ok=True)
        super().__init__(str(socket), Handler)
        self.held: list[Json] = []


class Handler(StreamRequestHandler):
    def handle(self) -> None:
        for line in self.rfile:
            notice = json.loads(line)
            if notice["kind"] == "held":
                cast(App, self.server).held.append(notice)
                choice = DENY if UNWANTED.encode() in line else ALLOW_ONCE
                answer = {"kind": "answer", "row": notice["row"], "answer": choice, "reason": ""}
                self.wfile.write(json.dumps(answer).encode() + b"\n")
