import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { textOf, v1 } from "./clients.js";
import { Workspace } from "./workspace.js";

const nobody = 65534;

/** Who the gateway runs as. Only root can be both. */
export const users = process.getuid() === 0 ? ["root", "an ordinary user"] : ["an ordinary user"];

let sharedCopy;

/** The build may lie where another user cannot reach it. */
function programForEveryone(program) {
  if (!sharedCopy) {
    sharedCopy = fs.mkdtempSync(join(tmpdir(), "toolsluice-programs-"));
    process.on("exit", () => fs.rmSync(sharedCopy, { recursive: true }));
    fs.chmodSync(sharedCopy, 0o755);
    for (const name of ["toolsluice", "toolsluice-sandbox"]) {
      fs.copyFileSync(join(dirname(program), name), join(sharedCopy, name));
    }
  }
  return join(sharedCopy, "toolsluice");
}

/** A workspace with a project, in which a client starts the probe server. */
export class Sandboxed extends Workspace {
  #dropsRoot;

  /** `files` maps paths in the home to their content. */
  constructor(test, { user = users[0], files = {} } = {}) {
    super(test);
    this.#dropsRoot = user !== "root" && process.getuid() === 0;
    this.clientFolder = this.path("project");
    fs.mkdirSync(this.clientFolder);
    this.write({ "probe/server.mjs": fs.readFileSync(new URL("probe_server.mjs", import.meta.url)), ...files });
    this.probe = [process.execPath, this.path("probe", "server.mjs")];
    this.program = this.#dropsRoot ? programForEveryone(this.program) : this.program;
  }

  write(files) {
    for (const [path, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(path)), { recursive: true });
      fs.writeFileSync(this.path(path), content);
    }
  }

  read(path) {
    return fs.readFileSync(this.path(path), "utf8");
  }

  setPolicy(policy) {
    super.setPolicy({ default: "allow", ...policy });
  }

  /** Adds the probe server, and returns what open() does. */
  async run(policy, { front = "stdio", launcher = [] } = {}) {
    this.addServer(this.probe, policy);
    return this.open({ front, launcher });
  }

  /** Returns a function that runs its first argument in the server, with the other arguments. */
  async open({ front = "stdio", launcher = [] } = {}) {
    if (this.#dropsRoot) {
      execFileSync("chown", ["-hR", `${nobody}:${nobody}`, this.folder]);
    }
    const asUser = this.#dropsRoot ? ["setpriv", `--reuid=${nobody}`, `--regid=${nobody}`, "--clear-groups"] : [];
    const client = await this.connect(v1, front, {}, { launcher: [...launcher, ...asUser] });
    const inside = async (action, ...args) => {
      const data = Buffer.from(JSON.stringify([action.toString(), ...args])).toString("base64");
      const outcome = JSON.parse(textOf(await client.callTool({ name: "try", arguments: { data } })));
      return outcome.error ?? outcome.value;
    };
    return Object.assign(inside, {
      client,
      read: (path) => inside((file) => fs.readFileSync(file, "utf8"), this.path(path)),
      write: (path) => inside((file) => fs.writeFileSync(file, "changed") ?? "written", this.path(path)),
      rename: (from, to) => inside((one, other) => fs.renameSync(one, other) ?? "renamed", this.path(from), this.path(to)),
    });
  }

  refusals() {
    return this.log().filter((row) => row.method === "toolsluice/connect");
  }
}

/** An HTTP server that ends with the test, and counts its connections. `place` is as for listen(). */
export async function listener(test, place = { host: "127.0.0.1", port: 0 }, answer = (_, response) => response.end("reached")) {
  const server = createServer(answer).listen({ writableAll: true, ...place });
  server.reached = 0;
  server.on("connection", () => ++server.reached);
  test.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  server.port = server.address().port;
  return server;
}
