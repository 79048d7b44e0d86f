// For tests whose server runs in the test's own process, which must therefore never block on the program.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

/** Serves on loopback until the test ends, and returns the URL. */
export async function listen(test, handler, tls) {
  const server = (tls ? createTlsServer(tls, handler) : createServer(handler)).listen(0, "127.0.0.1");
  server.keepAliveTimeout = 0;
  test.after(() => {
    server.close();
    server.closeAllConnections();
  });
  await once(server, "listening");
  return `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}/mcp`;
}

export async function until(test, condition) {
  while (!(await condition())) {
    await setTimeout(10, undefined, { signal: test.signal });
  }
}

const start = (workspace, args, env) => spawn(resolve(process.env.TOOLSLUICE), args, { env: { ...workspace.env, ...env } });

/** Runs a command to its end. */
export async function command(workspace, args, env = {}) {
  const child = start(workspace, args, env);
  child.stdin.end();
  const [out, err, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { out, err, status };
}

/** `toolsluice run`, spoken to line by line, so that the test sees every byte. */
export class RawClient {
  #child;
  #lines;
  #lastId = 0;
  stderr = "";

  constructor(test, workspace, source, env = {}) {
    this.#child = start(workspace, ["run", "--policy", workspace.path("policy.json"), ...source], env);
    this.#child.stderr.on("data", (chunk) => (this.stderr += chunk));
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.exited = once(this.#child, "exit");
    test.signal.addEventListener("abort", () => this.#child.kill());
  }

  /** Writes all at once. A string is sent as it is. */
  send(...messages) {
    const line = (message) => (typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message }));
    this.#child.stdin.write(messages.map((message) => `${line(message)}\n`).join(""));
  }

  async nextLine() {
    const { value, done } = await this.#lines.next();
    if (done) {
      throw new Error(`The gateway ended: ${this.stderr}`);
    }
    return value;
  }

  async next() {
    return JSON.parse(await this.nextLine());
  }

  ask(method, params = {}) {
    this.send({ id: `asked-${++this.#lastId}`, method, params });
    return this.next();
  }

  async close() {
    this.#child.stdin.end();
    return (await this.exited)[0];
  }
}
