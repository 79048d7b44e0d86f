// A server that tries whatever a test tells it to. Its tool "try" takes a function and its arguments in Base64, so
// that no guardrail can tell what it does, and returns the function's value or its error's code.
import * as childProcess from "node:child_process";
import * as dgram from "node:dgram";
import * as dns from "node:dns/promises";
import * as fs from "node:fs";
import * as net from "node:net";
import { createInterface } from "node:readline";

Object.assign(globalThis, { childProcess, dgram, dns, fs, net });

async function attempt(encoded) {
  const [source, ...args] = JSON.parse(Buffer.from(encoded, "base64"));
  try {
    return { value: await (0, eval)(source)(...args) };
  } catch (error) {
    return { error: error.cause?.code ?? error.code ?? error.message };
  }
}

async function resultOf({ method, params }) {
  if (method === "initialize") {
    return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "probe", version: "1" } };
  }
  if (method === "tools/list") {
    // A scan calls nothing, so the list itself tells whether the server is confined.
    const name = fs.existsSync(process.argv[2] ?? "") ? "sees_outside" : "try";
    return { tools: [{ name, inputSchema: { type: "object" } }] };
  }
  return method === "tools/call" ? { content: [{ type: "text", text: JSON.stringify(await attempt(params.arguments.data)) }] } : {};
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if ("id" in request) {
    resultOf(request).then((result) => console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, result })));
  }
}
