// The same three tools on both generations of the official SDK, over each transport.
import "./conformance/older_node.js";
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer as ServerV1 } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { McpServer as ServerV2, createMcpHandler } from "@modelcontextprotocol/server";

export const toolNames = ["allowed", "denied", "hidden"];

/** A server that appends the name of each tool called to `recordPath`. */
export function makeServer(generation, recordPath) {
  const server = new { v1: ServerV1, v2: ServerV2 }[generation]({ name: generation, version: "1.0.0" });
  for (const name of toolNames) {
    server.registerTool(name, { description: "Does nothing." }, () => {
      appendFileSync(recordPath, `${name}\n`);
      return { content: [{ type: "text", text: `${name} ran` }] };
    });
  }
  return server;
}

/** Streamable HTTP with sessions, as the first SDK's examples serve it. */
export function withSessions(makeOne, options = {}) {
  const sessions = new Map();
  return async (request, response) => {
    const id = request.headers["mcp-session-id"];
    if (id && !sessions.has(id)) {
      return response.writeHead(404).end();
    }
    let transport = sessions.get(id);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        ...options,
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (newId) => sessions.set(newId, transport),
      });
      await makeOne().connect(transport);
    }
    return transport.handleRequest(request, response);
  };
}

/** The HTTP+SSE of revision 2024-11-05. */
export function overOldSse(makeOne) {
  const sessions = new Map();
  return async (request, response) => {
    if (request.method === "GET") {
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      return makeOne().connect(transport);
    }
    const transport = sessions.get(new URL(request.url, "http://localhost").searchParams.get("sessionId"));
    return transport ? transport.handlePostMessage(request, response) : response.writeHead(404).end();
  };
}

export const withoutSessions = (makeOne, options) => toNodeHandler(createMcpHandler(makeOne, options));
