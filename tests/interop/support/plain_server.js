// A server with no SDK, which starts quickly and minds no revision. Usage: plain_server.js RECORD_FILE [MORE_TOOLS]
// It appends each call's `mark` to RECORD_FILE. The tool "crash" kills it, and "hang" never answers.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

function resultOf({ id, method, params }) {
  if (method === "initialize") {
    const serverInfo = { name: "plain", version: "1.0.0" };
    return { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo };
  }
  if (method === "tools/list") {
    const more = Array.from({ length: Number(process.argv[3] ?? 0) }, (_, index) => `get_${index}`);
    return { tools: ["work", "crash", "hang", ...more].map((name) => ({ name, inputSchema: { type: "object" } })) };
  }
  if (method === "subscriptions/listen") {
    const _meta = { "io.modelcontextprotocol/subscriptionId": id };
    send({ method: "notifications/subscriptions/acknowledged", params: { _meta, notifications: {} } });
    return undefined;
  }
  if (method !== "tools/call") {
    return {};
  }
  appendFileSync(process.argv[2], `${params.arguments.mark}\n`);
  if (params.name === "crash") {
    process.kill(process.pid, "SIGKILL");
  }
  return params.name === "work" ? { content: [{ type: "text", text: "done" }] } : undefined;
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const result = "id" in request && resultOf(request);
  if (result) {
    send({ id: request.id, result });
  }
}
