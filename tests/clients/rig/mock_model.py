"""A scripted model API on loopback.

It speaks Anthropic Messages, OpenAI Responses, OpenAI Chat Completions and Gemini generateContent.
Each request that offers tools is answered with the script's next call, and then with "done".
Requests that offer none (titles, summaries) get "done" at once.
"""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, cast

Json = dict[str, Any]


@dataclass
class Call:
    tool: str
    # Text is for a free-form tool, which only OpenAI's dialects have.
    arguments: Json | str = field(default_factory=dict[str, Any])


@dataclass
class Step:
    """A call as it was issued, and the client's answer: `text` is None if none came."""

    id: str
    tool: str
    arguments: Json | str
    text: str | None = None


def flatten(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n".join(flatten(item) for item in value)
    if isinstance(value, dict) and isinstance(value.get("text"), str):
        return str(value["text"])
    return json.dumps(value)


def offered(tools: list[Json], prefix: str = "") -> Iterator[tuple[str, Json]]:
    """Yields each tool's name and definition. One in a Responses namespace is named `namespace/tool`."""
    for tool in tools:
        if tool.get("type") == "namespace":
            yield from offered(tool["tools"], tool["name"] + "/")
        elif "functionDeclarations" in tool:
            yield from offered(tool["functionDeclarations"])
        else:
            inner = tool.get("function") or tool.get("custom") or tool
            yield prefix + str(inner.get("name") or inner.get("type")), inner


def results(body: Json) -> Iterator[tuple[str | None, str]]:
    """Yields the call id and text of each tool result in a request of any dialect."""
    for message in body.get("messages", []):
        content = message.get("content")
        if message.get("role") == "tool":
            yield message["tool_call_id"], flatten(content)
        for block in content if isinstance(content, list) else []:
            if block.get("type") == "tool_result":
                yield block["tool_use_id"], flatten(block.get("content", ""))
    for item in body.get("input", []):
        if isinstance(item, dict) and str(item.get("type")).endswith("_output"):
            yield item.get("call_id"), flatten(item.get("output"))
    for turn in body.get("contents", []):
        for part in turn.get("parts", []):
            if reply := part.get("functionResponse"):
                response = reply["response"]
                yield reply.get("id"), flatten(response.get("error", response.get("output")))


def anthropic(step: Step | None) -> list[Json]:
    block: Json = {"type": "text", "text": ""}
    delta: Json = {"type": "text_delta", "text": "done"}
    if step:
        block = {"type": "tool_use", "id": step.id, "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{time.time_ns()}", "type": "message", "role": "assistant", "model": "mock"}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if step else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses(step: Step | None) -> list[Json]:
    item: Json = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    if step:
        namespace, _, name = step.tool.rpartition("/")
        item = {"call_id": step.id, "name": name} | ({"namespace": namespace} if namespace else {})
        if isinstance(step.arguments, str):
            item |= {"type": "custom_tool_call", "input": step.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(step.arguments)}
    response = {"id": f"resp_{time.time_ns()}"}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {**response, "usage": usage}},
    ]


def chat(step: Step | None) -> list[Json]:
    delta: Json = {"role": "assistant", "content": "done"}
    if step:
        arguments = step.arguments if isinstance(step.arguments, str) else json.dumps(step.arguments)
        function = {"name": step.tool, "arguments": arguments}
        call = {"index": 0, "id": step.id, "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [call]}
    chunk = {"id": f"chat_{time.time_ns()}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step else "stop"}
    return [
        {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {**chunk, "choices": [end], "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}},
    ]


def gemini(step: Step | None) -> list[Json]:
    part: Json = {"text": "done"}
    if step:
        part = {"functionCall": {"id": step.id, "name": step.tool, "args": step.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP", "index": 0}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}]


STREAMS: dict[str, Callable[[Step | None], list[Json]]] = {
    "/messages": anthropic,
    "/responses": responses,
    "/chat/completions": chat,
    ":streamGenerateContent": gemini,
}


class MockModel(ThreadingHTTPServer):
    def __init__(self, script: list[Call], port: int) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.script = list(script)
        self.steps: list[Step] = []
        self.tools: dict[str, Json] = {}
        self.lock = threading.Lock()

    def advance(self, body: Json) -> Step | None:
        """Records the results that a request carries, and picks the call to answer it with."""
        with self.lock:
            for call_id, text in results(body):
                for step in self.steps:
                    if step.text is None and str(call_id).endswith(step.id):
                        step.text = text
            holders = [body, *(item for item in body.get("input", []) if isinstance(item, dict))]
            tools = dict(offered([tool for holder in holders for tool in holder.get("tools") or []]))
            self.tools |= tools
            if not self.script or not tools:
                return None
            call = self.script.pop(0)
            self.steps.append(Step(f"call_{len(self.steps):03}", call.tool, call.arguments))
            return self.steps[-1]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.reply("application/json", "{}", 404)

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = self.path.partition("?")[0]
        stream = next((stream for suffix, stream in STREAMS.items() if path.endswith(suffix)), None)
        if stream:
            events = stream(cast(MockModel, self.server).advance(body))
            lines = [(f"event: {e['type']}\n" if "type" in e else "") + f"data: {json.dumps(e)}\n\n" for e in events]
            self.reply("text/event-stream", "".join(lines) + ("data: [DONE]\n\n" if stream is chat else ""))
        elif path.endswith(":generateContent"):
            self.reply("application/json", json.dumps(gemini(None)[0]))
        elif path.endswith(("count_tokens", ":countTokens")):
            self.reply("application/json", '{"input_tokens": 1, "totalTokens": 1}')
        else:
            self.reply("application/json", "{}", 404)

    def reply(self, kind: str, text: str, status: int = 200) -> None:
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        pass
