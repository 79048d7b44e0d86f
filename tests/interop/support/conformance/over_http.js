import "./older_node.js";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import * as sdk from "@modelcontextprotocol/server";
import { makeServer } from "./server.js";

/** Serves both eras on a loopback port until the test ends, and returns the URL. */
export async function serveOverHttp(test) {
  const modern = sdk.createMcpHandler(() => makeServer(modern.notify), { legacy: "reject" });
  const sessions = new Map();

  async function serveLegacy(request) {
    const id = request.headers.get("mcp-session-id");
    if (id !== null) {
      return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    }
    const transport = new sdk.WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (newId) => sessions.set(newId, transport),
      onsessionclosed: (oldId) => sessions.delete(oldId),
    });
    await makeServer().connect(transport);
    return transport.handleRequest(request);
  }

  const fetch = async (request) =>
    sdk.hostHeaderValidationResponse(request, sdk.localhostAllowedHostnames()) ??
    sdk.originValidationResponse(request, sdk.localhostAllowedOrigins()) ??
    ((await sdk.isLegacyRequest(request)) ? serveLegacy(request) : modern.fetch(request));

  const server = createServer(toNodeHandler({ fetch })).listen(0, "127.0.0.1");
  test.after(async () => {
    await Promise.all([modern, ...sessions.values()].map((each) => each.close()));
    server.close();
    server.closeAllConnections();
  });
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}/mcp`;
}
