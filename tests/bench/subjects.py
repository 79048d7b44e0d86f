"""Starts the programs that the benchmark compares, in a scratch home and on loopback."""

import json
import os
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from connections import Connection, Http, Stdio

PEERS = Path(__file__).resolve().parent / "peers"


@dataclass
class Subject:
    name: str
    process: "subprocess.Popen[bytes]"
    connection: Connection

    def cpu_seconds(self) -> float:
        """With the threads that have ended, and without children."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


class Bench:
    def __init__(self, programs: Path, stack: ExitStack) -> None:
        self.stack = stack
        self.home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.home)}
        self.toolsluice = str(programs / "toolsluice")
        self.peer = str(programs / "bench-peer")
        self.echo = [self.peer, "echo"]

    def start(self, command: list[str], speaks_on_stdio: bool = True) -> "subprocess.Popen[bytes]":
        output = subprocess.PIPE if speaks_on_stdio else subprocess.DEVNULL
        process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, env=self.environment, bufsize=1 << 20
        )
        self.stack.enter_context(process)
        self.stack.callback(process.terminate)
        return process

    def command(self, *arguments: str) -> str:
        return subprocess.check_output([self.toolsluice, *arguments], env=self.environment, text=True).strip()

    def add_server(self, name: str, tool_count: int, reviews_results: bool = False, sandboxed: bool = False) -> list[str]:
        """Gives each tool a pattern rule and a limit. Returns the command that runs the stdio gateway."""
        rule = {"conditions": [{"path": "args.text", "op": "regex", "value": "^[a-z ]+$"}]}
        names = ["echo", *(f"tool_{number}" for number in range(1, tool_count))]
        tools = {tool: {"require": [rule], "rate_limit": "10000000/day"} for tool in names}
        policy = self.home / f"{name}.json"
        review = {"results": {"secrets": "mask", "hidden_text": "strip"}, "flows": {"after_untrusted": "ask"}}
        more: dict[str, object] = dict(review) if reviews_results else {}
        if sandboxed:
            (self.home / "project").mkdir(exist_ok=True)
            (self.home / "project" / ".env").touch()
            more["sandbox"] = {"write": ["~/project"], "hosts": ["api.example.test"]}
            more["guardrails"] = {"files": {"deny": ["@secret-files", "~/project/.env"]}}
        policy.write_text(json.dumps({"version": "1", "default": "deny", "tools": tools, **more}))
        self.command("server", "add", name, "--policy", str(policy), "--", *self.echo)
        return [self.toolsluice, "run", "--server", name]

    def stdio(self, name: str, command: list[str]) -> Subject:
        process = self.start(command)
        subject = Subject(name, process, Stdio(process))
        subject.connection.open()
        return subject

    def http(self, name: str, command: list[str], path: str = "/mcp", token: str = "") -> Subject:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        process = self.start([word.replace("{port}", str(port)) for word in command], speaks_on_stdio=False)
        subject = Subject(name, process, Http(port, path, token))
        subject.connection.open()
        return subject

    def npm_proxies(self) -> list[Subject]:
        node = ["node", "--require", str(PEERS / "loopback.cjs")]
        programs = PEERS / "node_modules" / ".bin"
        supergateway = [str(programs / "supergateway"), "--stdio", " ".join(self.echo), "--port", "{port}"]
        supergateway += ["--outputTransport", "streamableHttp", "--stateful", "--logLevel", "none"]
        proxy = [str(programs / "mcp-proxy"), "--host", "127.0.0.1", "--port", "{port}", "--", *self.echo]
        return [self.http("supergateway", node + supergateway), self.http("mcp-proxy", node + proxy)]

    def seconds_to_first_reply(self, command: list[str]) -> float:
        start = time.perf_counter()
        subject = self.stdio("", command)
        elapsed = time.perf_counter() - start
        subject.process.terminate()
        subject.process.wait()
        return elapsed
