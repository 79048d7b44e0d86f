// Connects, disconnects and crashes leave nothing behind in `serve`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { callOf, handshake, initialized, plainWorkspace } from "./support/faults.js";

async function eventually(check) {
  const deadline = Date.now() + 120_000;
  for (;;) {
    try {
      return check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await delay(10);
    }
  }
}

/** Each request has a connection of its own. */
class Client {
  constructor(url, token) {
    this.url = url;
    this.headers = {
      Authorization: `Bearer ${token}`,
      Accept: "application/json, text/event-stream",
      "Content-Type": "application/json",
    };
  }

  begin(method, message, moreHeaders = {}) {
    const outgoing = request(this.url, { method, headers: { ...this.headers, ...moreHeaders }, agent: false });
    return outgoing.end(message && JSON.stringify({ jsonrpc: "2.0", ...message }));
  }

  async send(method, message) {
    const [response] = await once(this.begin(method, message), "response");
    return { headers: response.headers, body: await text(response) };
  }
}

class HandshakeClient extends Client {
  static revision = "a handshake revision";
  /** Each server ends with its session. */
  static childrenLeft = 0;

  async open() {
    const { headers } = await this.send("POST", { id: 0, ...handshake });
    this.headers["Mcp-Session-Id"] = headers["mcp-session-id"];
    await this.send("POST", initialized);
  }

  listen() {
    return this.begin("GET");
  }

  close() {
    return this.send("DELETE");
  }
}

class ModernClient extends Client {
  static revision = "2026-07-28";
  /** The server that the grant's clients share, and the process that ends it if the gateway is killed. */
  static childrenLeft = 2;

  begin(method, message) {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": ModernClient.revision,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const { name } = message.params;
    const headers = { "MCP-Protocol-Version": ModernClient.revision, "Mcp-Method": message.method, ...(name && { "Mcp-Name": name }) };
    return super.begin(method, { ...message, params: { ...message.params, _meta } }, headers);
  }

  open() {}

  listen() {
    return this.begin("POST", { id: 2, method: "subscriptions/listen", params: { notifications: { toolsListChanged: true } } });
  }

  close() {}
}

const mishaps = [
  async function serverCrashes(client) {
    assert.match((await client.send("POST", { id: 2, ...callOf("crash", "crash") })).body, /"error"/);
  },
  async function clientLeavesDuringCall(client, workspace) {
    const call = client.begin("POST", { id: 2, ...callOf("hang", "hang") }).on("error", () => {});
    await eventually(() => assert.equal(workspace.recordedCalls().at(-1), "hang"));
    call.destroy();
  },
  async function clientDropsItsStream(client) {
    const [stream] = await once(client.listen(), "response");
    assert.equal(stream.statusCode, 200);
    stream.socket.resetAndDestroy();
    stream.on("error", () => {});
  },
  async function clientLeavesHalfARequest({ url }) {
    const socket = connect(url.port, url.hostname).resume();
    socket.end(`POST ${url.pathname} HTTP/1.1\r\nHost: ${url.host}\r\nContent-Length: 60000\r\n\r\n${"x".repeat(50000)}`);
    await once(socket, "close");
  },
];

function processFacts(pid) {
  const read = (name) => readFileSync(`/proc/${pid}/${name}`, "utf8");
  const parentOf = (other) => {
    try {
      return Number(readFileSync(`/proc/${other}/status`, "utf8").match(/^PPid:\s*(\d+)/m)[1]);
    } catch {
      return 0;
    }
  };
  return {
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    children: readdirSync("/proc").filter((name) => parentOf(name) === pid).length,
    kilobytes: Number(read("status").match(/^VmRSS:\s*(\d+)/m)[1]),
  };
}

async function soaksFlat(t, Kind) {
  const workspace = plainWorkspace(t, { default: "allow" });
  // A sanitized build would otherwise hold on to freed memory.
  workspace.env.ASAN_OPTIONS = "quarantine_size_mb=0:detect_stack_use_after_return=0";
  const token = workspace.toolsluice("grant", "add", "tested", "soak").trim();
  const url = new URL(await workspace.serve());
  const facts = () => processFacts(workspace.gateway.pid);

  async function soak(clients) {
    for (let count = 0; count < clients; ++count) {
      const client = new Kind(url, token);
      await client.open();
      assert.match((await client.send("POST", { id: 1, ...callOf("work", "first") })).body, /done/);
      await mishaps[count % mishaps.length](client, workspace);
      await client.close();
    }
    await eventually(() => assert.equal(facts().children, Kind.childrenLeft));
    return facts();
  }

  const warm = await soak(24);
  const soaked = await soak(120);
  t.diagnostic(JSON.stringify({ warm, soaked }));
  await eventually(() => assert.ok(facts().descriptors <= warm.descriptors, `${facts().descriptors} descriptors`));
  const growth = soaked.kilobytes - warm.kilobytes;
  assert.ok(growth < 1024, `It grew by ${growth} KB`);
}

for (const Kind of [HandshakeClient, ModernClient]) {
  const skip = process.platform !== "linux";
  test(`a soak in ${Kind.revision} leaves descriptors, children and memory flat`, { skip }, (t) => soaksFlat(t, Kind));
}
