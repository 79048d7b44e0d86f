import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

assert.ok(process.env.TOOLSLUICE, "Set TOOLSLUICE to the path of the built toolsluice.");
const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const linesOf = (text) => text.split("\n").filter(Boolean);

export const fronts = ["stdio", "http"];

export const referenceServer = (name, ...args) => [
  process.execPath,
  pathOf(`../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
  ...args,
];

/** A scratch home with one registered server. Everything in it ends with the test. */
export class Workspace {
  #closers = [];
  /** Where a gateway is started; by default in the test's own folder. */
  clientFolder;
  program = resolve(process.env.TOOLSLUICE);

  constructor(test) {
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "toolsluice-")));
    this.env = { PATH: process.env.PATH, HOME: this.folder, TOOLSLUICE_HOME: this.path("home"), TOOLSLUICE_SYSTEM_ROOT: this.path("root") };
    test.after(async () => {
      for (const close of this.#closers.reverse()) {
        await close();
      }
    });
    // Node exits only once its children have, so no gateway is still writing here by then.
    process.setMaxListeners(0);
    process.on("exit", () => rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 }));
  }

  path(...names) {
    return join(this.folder, ...names);
  }

  /** Runs a command to its end and returns its stdout. */
  toolsluice(...args) {
    return execFileSync(this.program, args, { env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  recordingServer(tools) {
    writeFileSync(this.path("calls"), "");
    return [process.execPath, pathOf("recording_server.js"), this.path("calls"), JSON.stringify(tools)];
  }

  recordedCalls() {
    return linesOf(readFileSync(this.path("calls"), "utf8"));
  }

  setPolicy(policy) {
    writeFileSync(this.path("policy.json"), JSON.stringify({ version: "1", ...policy }));
  }

  addServer(command, policy) {
    this.setPolicy(policy);
    this.toolsluice("server", "add", "tested", "--policy", this.path("policy.json"), "--", ...command);
  }

  log() {
    return linesOf(this.toolsluice("log", "--json")).map((line) => JSON.parse(line));
  }

  /** `route` may name the `server` and the `grant`, and over stdio a `launcher` that runs the gateway. */
  async connect(sdk, front, options = {}, route = {}) {
    const transport = front === "stdio" ? this.#stdioTransport(sdk, route) : await this.#httpTransport(sdk, route);
    const client = new sdk.Client({ name: "interop", version: "1.0.0" }, { ...sdk.options, ...options });
    this.#closers.push(() => client.close());
    await client.connect(transport);
    return client;
  }

  #stdioTransport(sdk, { server = "tested", grant, launcher = [] }) {
    const [command, ...args] = [...launcher, this.program, "run", "--server", server, ...(grant ? ["--grant", grant] : [])];
    return new sdk.Stdio({ command, args, env: this.env, cwd: this.clientFolder, stderr: "ignore" });
  }

  async #httpTransport(sdk, { server = "tested", grant = "interop" }) {
    const token = this.toolsluice("grant", "add", server, grant).trim();
    const requestInit = { headers: { Authorization: `Bearer ${token}` } };
    return new sdk.Http(new URL(server, await this.serve()), { requestInit });
  }

  /** Starts a gateway, which is `this.gateway` from then on. `launcher` is a command that runs it. */
  start(args, stdio, launcher = []) {
    const [command, ...rest] = [...launcher, this.program, ...args];
    const gateway = spawn(command, rest, { env: this.env, cwd: this.clientFolder, stdio });
    const exited = once(gateway, "exit");
    this.#closers.push(() => {
      gateway.kill();
      return exited;
    });
    return (this.gateway = gateway);
  }

  /** Starts the HTTP gateway, and returns the server's URL. */
  async serve(...options) {
    const gateway = this.start(["serve", "--port", "0", ...options], ["ignore", "pipe", "ignore"]);
    for await (const line of createInterface({ input: gateway.stdout })) {
      const [origin] = line.match(/http:\/\/127\.0\.0\.1:\d+/) ?? [];
      if (origin) {
        return `${origin}/mcp/tested`;
      }
    }
    throw new Error("serve ended without printing its URL.");
  }
}
