// An HTTP server whose every byte a test decides, for what no SDK would send.
import { text } from "node:stream/consumers";
import { RawClient, command, listen } from "./remote.js";
import { Workspace } from "./workspace.js";

export const initialize = {
  id: "init",
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "raw", version: "1" } },
};
export const initialized = { method: "notifications/initialized" };
export const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

export const rpc = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });
export const event = (message) => `data: ${rpc(message)}\n\n`;
export const saying = (words) => ({ content: [{ type: "text", text: words }] });

/** One request to the scripted server. */
class Exchange {
  isClosed = false;

  constructor(request, response, body) {
    Object.assign(this, { verb: request.method, url: request.url, headers: request.headers, response, body });
    Object.assign(this, body && JSON.parse(body));
    response.on("close", () => (this.isClosed = true));
  }

  json(message, status = 200, headers = {}) {
    this.response.writeHead(status, { "Content-Type": "application/json", ...headers });
    return this.response.end(typeof message === "string" ? message : rpc({ id: this.id, ...message }));
  }

  status(status, headers = {}) {
    return this.response.writeHead(status, headers).end();
  }

  stream() {
    this.response.writeHead(200, { "Content-Type": "text/event-stream; charset=utf-8" }).flushHeaders();
    return this.response;
  }
}

/**
 * `script` gets each exchange, and returns nothing for those that it leaves to a plain server with sessions.
 * Every exchange is kept in `seen`.
 */
export async function scriptedServer(test, script = () => {}, tls = undefined) {
  const seen = [];
  let sessions = 0;
  const handle = async (request, response) => {
    const exchange = new Exchange(request, response, await text(request));
    seen.push(exchange);
    if (await script(exchange)) {
      return;
    }
    if (exchange.method === "initialize") {
      const result = { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } };
      exchange.json({ result }, 200, { "Mcp-Session-Id": `session-${++sessions}` });
    } else if (exchange.method && exchange.id !== undefined) {
      exchange.json({ result: exchange.method === "tools/list" ? { tools: [{ name: "tool", inputSchema: {} }] } : saying("ran") });
    } else {
      exchange.status(exchange.verb === "POST" ? 202 : 405);
    }
  };
  const url = await listen(test, handle, tls);
  return {
    url,
    seen,
    all: (what) => seen.filter(({ method, verb }) => (method ?? verb) === what),
    /** Without tools/list, which the gateway also sends by itself before a first call. */
    methods: () => seen.map(({ method }) => method).filter((method) => method && method !== "tools/list"),
  };
}

export function permissiveWorkspace(test) {
  const workspace = new Workspace(test);
  workspace.setPolicy({ default: "allow", hide: ["hidden"] });
  return workspace;
}

/** A workspace in which `server` is registered. */
export async function workspaceServing(test, server, ...options) {
  const workspace = permissiveWorkspace(test);
  const policy = ["--policy", workspace.path("policy.json")];
  await command(workspace, ["server", "add", "tested", ...policy, "--url", server.url, ...options]);
  return workspace;
}

/** A gateway before a scripted server, to which nothing has been said. */
export async function gatewayBefore(test, script, { options = [], env } = {}) {
  const server = await scriptedServer(test, script);
  const workspace = permissiveWorkspace(test);
  return { server, workspace, client: new RawClient(test, workspace, ["--url", server.url, ...options], env) };
}

export async function sessionWith(...parameters) {
  const rig = await gatewayBefore(...parameters);
  rig.client.send(initialize, initialized);
  await rig.client.next();
  return rig;
}
