import assert from "node:assert/strict";
import * as childProcess from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { Sandboxed, listener, users } from "./support/sandboxed.js";

const secret = { "secret.txt": "secret" };
const run = (command, args, options) => childProcess.execFileSync(command, args, { encoding: "utf8", stdio: "pipe", ...options });

/** A registry with the probe server as the package "probe", whose install script notes what it can get at. */
async function npmRegistry(t, home) {
  const install = `fs.writeFileSync("seen.json", JSON.stringify([fs.existsSync(${JSON.stringify(home.path("secret.txt"))}), process.env.OWN]))`;
  const manifest = { name: "probe", version: "1.0.0", bin: { probe: "server.mjs" }, scripts: { postinstall: "node install.cjs" } };
  home.write({
    "package/package.json": JSON.stringify(manifest),
    "package/install.cjs": `const fs = require("fs"); ${install}`,
    "package/server.mjs": "#!/usr/bin/env node\n" + home.read("probe/server.mjs"),
  });
  const archive = run("tar", ["-cz", "package"], { cwd: home.folder, encoding: "buffer" });
  const registry = await listener(t, undefined, (request, response) => {
    const version = { ...manifest, hasInstallScript: true, dist: { tarball: `http://127.0.0.1:${registry.port}/probe.tgz` } };
    const bodies = { "/probe": JSON.stringify({ name: "probe", "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } }), "/probe.tgz": archive };
    response.writeHead(request.url in bodies ? 200 : 404).end(bodies[request.url] ?? "{}");
  });
  home.write({ ".npmrc": `registry=http://127.0.0.1:${registry.port}/\naudit=false\n` });
  return registry;
}

for (const user of users) {
  test(`as ${user}, npx fetches a package with none of the user's files or variables, and then needs no network`, async (t) => {
    const home = new Sandboxed(t, { user, files: secret });
    const registry = await npmRegistry(t, home);
    home.addServer(["env", "OWN=key", "npx", "-y", "probe"], { sandbox: { read: ["~/secret.txt"] } });
    const first = await home.open();

    assert.equal(await first.read("secret.txt"), "secret");
    assert.equal(await first(() => process.env.OWN), "key");
    assert.equal(await first(() => fs.readFileSync(fs.realpathSync(process.argv[1]).replace("server.mjs", "seen.json"), "utf8")), "[false,null]");
    await first.client.close();
    assert.equal(fs.existsSync(home.path(".npm")), false);

    const before = registry.reached;
    assert.equal(await (await home.open())(() => "again"), "again");
    assert.equal(registry.reached, before);
    assert.deepEqual(home.refusals(), []);
  });
}

for (const [place, modules, command] of [
  ["the project, by its program", "project/node_modules", "its-program"],
  ["the project, by its name", "project/node_modules", "probe"],
  ["npm's own prefix", "global/lib/node_modules", "its-program"],
]) {
  test(`npx runs what is installed in ${place}, and asks no registry`, async (t) => {
    const home = new Sandboxed(t, { files: { "project/package.json": "{}" } });
    const registry = await npmRegistry(t, home);
    const bin = home.path(modules.startsWith("project") ? `${modules}/.bin` : "global/bin");
    home.write({
      [`${modules}/probe/package.json`]: JSON.stringify({ name: "probe", version: "1.0.0", bin: { "its-program": "server.mjs" } }),
      [`${modules}/probe/server.mjs`]: home.read("package/server.mjs"),
    });
    fs.chmodSync(home.path(modules, "probe/server.mjs"), 0o755);
    fs.mkdirSync(bin);
    fs.symlinkSync(home.path(modules, "probe/server.mjs"), `${bin}/its-program`);
    home.write({ ".npmrc": home.read(".npmrc") + "prefix=~/global\n" });
    home.addServer(["npx", "-y", command], { sandbox: {} });

    assert.equal(await (await home.open()).read("project/package.json"), "ENOENT");
    assert.equal(registry.reached, 0);
  });
}

test("a fetch that is cut short, or that two gateways make at once, leaves one whole package", async (t) => {
  const home = new Sandboxed(t);
  const registry = await npmRegistry(t, home);
  home.addServer(["npx", "-y", "probe"], { sandbox: {} });
  const gateway = home.start(["run", "--server", "tested"], ["pipe", "ignore", "ignore"]);
  await once(registry, "request");
  gateway.kill("SIGKILL");
  await once(gateway, "exit");

  for (const inside of await Promise.all([home.open(), home.open()])) {
    assert.equal(await inside(() => "works"), "works");
  }
  assert.match(fs.readdirSync(home.path("home/sandboxes/tested/packages")).join(), /^[0-9a-f]{16}$/);
});

test("a package that cannot be fetched is named, and leaves nothing behind", async (t) => {
  const home = new Sandboxed(t);
  await npmRegistry(t, home);
  home.addServer(["npx", "-y", "absent"], { sandbox: {} });
  const stderr = await new Promise((resolve) =>
    childProcess.execFile(home.program, ["scan", "--server", "tested"], { env: home.env }, (_, __, errors) => resolve(errors)),
  );
  assert.match(stderr, /absent could not be fetched for the sandbox[^]*404/);
  assert.deepEqual(fs.readdirSync(home.path("home/sandboxes/tested/packages")), []);
});

test("a Node from nvm runs a server from its global packages, and the rest of the home stays out of reach", async (t) => {
  const prefix = ".nvm/versions/node/v20.0.0";
  const home = new Sandboxed(t, { files: { ...secret, ".nvm/notes.txt": "" } });
  home.write({ [`${prefix}/lib/node_modules/probe/server.mjs`]: "#!/usr/bin/env node\n" + home.read("probe/server.mjs") });
  fs.chmodSync(home.path(prefix, "lib/node_modules/probe/server.mjs"), 0o755);
  fs.mkdirSync(home.path(prefix, "bin"));
  fs.copyFileSync(process.execPath, home.path(prefix, "bin/node"));
  fs.symlinkSync("../lib/node_modules/probe/server.mjs", home.path(prefix, "bin/probe"));
  home.env.PATH = `${home.path(prefix, "bin")}:${home.env.PATH}`;
  home.addServer(["probe"], { sandbox: {} });
  const inside = await home.open();

  assert.equal(await inside(() => process.execPath), home.path(prefix, "bin/node"));
  assert.equal(await inside.write(`${prefix}/bin/planted`), "EROFS");
  assert.deepEqual([await inside.read("secret.txt"), await inside.read(".nvm/notes.txt")], ["ENOENT", "ENOENT"]);
});

/** A Python server whose one tool is named after what it can see. */
const pythonServer = (home) => `import json, os, sys
def main():
    for line in sys.stdin:
        request = json.loads(line)
        name = "sees_outside" if os.path.exists(${JSON.stringify(home.path("secret.txt"))}) else "confined"
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "tools": [{"name": name, "inputSchema": {}}]}
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
`;

async function scannedTool(home, command) {
  home.addServer(command, { sandbox: {} });
  const output = await new Promise((resolve, reject) =>
    childProcess.execFile(home.program, ["scan", "--json", "--server", "tested"], { env: home.env }, (error, stdout) => (error ? reject(error) : resolve(stdout))),
  );
  return JSON.parse(output).tools[0].name;
}

test("a shim as pyenv writes it leads to a Python whose module is installed beside it", async (t) => {
  const home = new Sandboxed(t, { files: secret });
  const version = home.path(".pyenv/versions/3");
  run("/usr/bin/python3", ["-m", "venv", "--without-pip", version]);
  const modules = run(`${version}/bin/python`, ["-c", "import site; print(site.getsitepackages()[0])"]).trim();
  fs.writeFileSync(`${modules}/probe.py`, pythonServer(home) + "main()\n");
  home.write({ ".pyenv/version": "3", ".pyenv/shims/python": '#!/usr/bin/env bash\nexec ~/.pyenv/versions/"$(cat ~/.pyenv/version)"/bin/python "$@"\n' });
  fs.chmodSync(home.path(".pyenv/shims/python"), 0o755);
  assert.equal(await scannedTool(home, [home.path(".pyenv/shims/python"), "-m", "probe"]), "confined");
});

// Debian 12 has no uv. The arguments that it gets are held by core/sandbox/package either way.
const uvx = childProcess.spawnSync("sh", ["-c", "command -v uvx"], { encoding: "utf8" }).stdout.trim();

test("uvx fetches a package in a first step, and runs it with no network", { skip: !uvx && "uvx is not installed" }, async (t) => {
  const home = new Sandboxed(t, { files: secret });
  const wheel = "probe-1.0-py3-none-any.whl";
  home.write({
    "wheel/probe.py": pythonServer(home),
    "wheel/probe-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: probe\nVersion: 1.0\n",
    "wheel/probe-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "wheel/probe-1.0.dist-info/entry_points.txt": "[console_scripts]\nprobe = probe:main\n",
    "wheel/probe-1.0.dist-info/RECORD": "",
  });
  run("/usr/bin/python3", ["-m", "zipfile", "-c", `../${wheel}`, "probe.py", "probe-1.0.dist-info"], { cwd: home.path("wheel") });
  const index = await listener(t, undefined, (request, response) =>
    request.url.endsWith(".whl")
      ? response.end(fs.readFileSync(home.path(wheel)))
      : response.setHeader("Content-Type", "text/html").end(`<a href="/${wheel}">${wheel}</a>`),
  );
  home.env.PATH = `${dirname(uvx)}:/usr/bin:/bin`;
  const command = ["uvx", "--default-index", `http://127.0.0.1:${index.port}/simple`, "probe@latest"];

  assert.equal(await scannedTool(home, command), "confined");
  assert.equal(fs.existsSync(home.path(".cache")), false);
});
