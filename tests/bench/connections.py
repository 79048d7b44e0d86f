"""Minimal blocking MCP clients, so that the client adds as little as it can to what is measured."""

import json
import socket
import subprocess
import time
from abc import ABC, abstractmethod

VERSION = "2025-11-25"


class Connection(ABC):
    def __init__(self) -> None:
        self.last_id = 0

    @abstractmethod
    def exchange(self, message: bytes, has_reply: bool) -> bytes: ...

    def resume(self) -> None:
        """Called before each run of calls."""

    def request(self, method: str, params: object) -> bytes:
        self.last_id += 1
        message = {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}
        return self.exchange(json.dumps(message).encode(), True)

    def open(self) -> None:
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": VERSION, "capabilities": {}, "clientInfo": client})
        self.exchange(b'{"jsonrpc":"2.0","method":"notifications/initialized"}', False)

    def call(self, size: int = 5) -> float:
        """The seconds that one allowed call takes."""
        start = time.perf_counter()
        reply = self.request("tools/call", {"name": "echo", "arguments": {"text": "hello", "size": size}})
        elapsed = time.perf_counter() - start
        if b"xxxxx" not in reply[:1000] or len(reply) < size:
            raise RuntimeError(f"The call did not get through: {reply[:300]!r}")
        return elapsed


class Stdio(Connection):
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        super().__init__()
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout

    def exchange(self, message: bytes, has_reply: bool) -> bytes:
        self.input.write(message + b"\n")
        self.input.flush()
        return self.output.readline() if has_reply else b""


class Http(Connection):
    def __init__(self, port: int, path: str, token: str = "") -> None:
        super().__init__()
        self.port = port
        self.resume()
        self.head = (
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Type: application/json\r\n"
            f"Accept: application/json, text/event-stream\r\nAuthorization: Bearer {token}\r\n"
        ).encode()

    def resume(self) -> None:
        """Node's servers close a connection that has been idle for five seconds."""
        self.socket = self.connect(self.port)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.reader = self.socket.makefile("rb")

    @staticmethod
    def connect(port: int) -> socket.socket:
        for _ in range(300):
            try:
                return socket.create_connection(("127.0.0.1", port))
            except ConnectionRefusedError:
                time.sleep(0.1)
        raise RuntimeError(f"Nothing listens on port {port}.")

    def exchange(self, message: bytes, has_reply: bool) -> bytes:
        self.socket.sendall(self.head + b"Content-Length: %d\r\n\r\n" % len(message) + message)
        self.reader.readline()
        headers = {}
        while line := self.reader.readline().strip():
            name, _, value = line.partition(b":")
            headers[name.lower()] = value.strip()
        if self.last_id == 1 and has_reply:
            self.head += b"Mcp-Session-Id: %s\r\n" % headers[b"mcp-session-id"]
            self.head += b"MCP-Protocol-Version: %s\r\n" % VERSION.encode()
        if b"transfer-encoding" not in headers:
            return self.reader.read(int(headers.get(b"content-length", b"0")))
        chunks = []
        while size := int(self.reader.readline(), 16):
            chunks.append(self.reader.read(size + 2)[:-2])
        self.reader.readline()
        return b"".join(chunks)
