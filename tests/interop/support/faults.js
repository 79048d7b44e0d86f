import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { Workspace } from "./workspace.js";

export const handshake = {
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "faults", version: "1.0.0" } },
};
export const initialized = { method: "notifications/initialized" };
export const callOf = (name, mark) => ({ method: "tools/call", params: { name, arguments: { mark } } });

export const limitedTo = (max) => ({
  default: "deny",
  tools: { work: { limits: [{ counter: "work", window: "day", max, scope: "server" }] } },
});

export const plainServer = (workspace) => [
  process.execPath,
  fileURLToPath(new URL("plain_server.js", import.meta.url)),
  workspace.path("calls"),
];

/** A workspace whose server is plain_server.js. */
export function plainWorkspace(test, policy) {
  const workspace = new Workspace(test);
  writeFileSync(workspace.path("calls"), "");
  workspace.addServer(plainServer(workspace), policy);
  return workspace;
}

export const databaseOf = (workspace) => workspace.path("home", "store.db");

export const sql = (workspace, statement) =>
  execFileSync("sqlite3", [databaseOf(workspace), statement], { env: workspace.env, encoding: "utf8" }).trim();

/** A client of a real `run`, which it outlives. `launcher` is a command that starts the gateway. */
export class RunClient {
  #lastId = 0;
  #waiting = new Map();
  stderr = "";

  constructor(workspace, launcher = []) {
    this.gateway = workspace.start(["run", "--server", "tested"], "pipe", launcher);
    this.gateway.stdin.on("error", () => {});
    this.gateway.stderr.on("data", (text) => (this.stderr += text));
    const lines = createInterface({ input: this.gateway.stdout });
    this.ended = once(this.gateway, "close");
    lines.on("line", (line) => {
      const reply = JSON.parse(line);
      this.#waiting.get(reply.id)?.(reply);
    });
  }

  #send(message) {
    this.gateway.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  /** The reply, or nothing if the gateway ends first. */
  #request(request) {
    const id = ++this.#lastId;
    this.#send({ id, ...request });
    return Promise.race([new Promise((resolve) => this.#waiting.set(id, resolve)), this.ended.then(() => {})]);
  }

  async open() {
    await this.#request(handshake);
    this.#send(initialized);
    return this;
  }

  /** The text of the answer, or nothing if the gateway ends first. */
  async work(mark) {
    const reply = await this.#request(callOf("work", mark));
    return reply?.error?.message ?? reply?.result.content[0].text;
  }

  close() {
    this.gateway.stdin.end();
    return this.ended;
  }
}
