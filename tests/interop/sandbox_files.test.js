import assert from "node:assert/strict";
import * as childProcess from "node:child_process";
import * as fs from "node:fs";
import { test } from "node:test";
import { textOf, v1 } from "./support/clients.js";
import { Sandboxed, users } from "./support/sandboxed.js";
import { referenceServer } from "./support/workspace.js";

const files = {
  "secret.txt": "secret",
  "docs/guide.txt": "guide",
  "project/a.txt": "a",
  "project/.env": "KEY=1",
  "project/config/keys/one.pem": "one",
  "project/config/keys/readme.txt": "readme",
  "project/.git/hooks/pre-commit": "hook",
};
const sandbox = { read: ["~/docs"], write: ["${project}"] };
const guardrails = {
  files: { deny: ["${project}/.ENV", "${project}/config/keys/", "!${project}/config/keys/readme.txt", "${project}/*.key"] },
  writes: { deny: ["${project}/.git/hooks/"] },
};

for (const user of users) {
  test(`as ${user}, a server reads and writes only the listed folders`, async (t) => {
    const home = new Sandboxed(t, { user, files });
    fs.symlinkSync(home.path("secret.txt"), home.path("project/link"));
    const inside = await home.run({ sandbox });

    assert.equal(await inside.read("docs/guide.txt"), "guide");
    assert.equal(await inside.write("project/a.txt"), "written");
    assert.equal(home.read("project/a.txt"), "changed");
    assert.equal(await inside(() => process.cwd()), home.path("project"));
    assert.equal(await inside.write("docs/guide.txt"), "EROFS");
    assert.equal(await inside.write("probe/server.mjs"), "EROFS");
    for (const path of ["secret.txt", "project/link", "project/../secret.txt", "home/config.json", "policy.json"]) {
      assert.equal(await inside.read(path), "ENOENT", path);
    }
    for (const path of ["/usr/planted", "/planted", "/etc/planted", "/run/planted"]) {
      assert.equal(await inside((file) => fs.writeFileSync(file, ""), path), "EROFS", path);
    }
    assert.equal(await inside(() => fs.readFileSync("/etc/shadow")), "ENOENT");
    assert.equal(await inside((file) => fs.readFileSync(`/proc/1/root${file}`), home.path("secret.txt")), "ENOENT");
  });

  test(`as ${user}, denied files stay hidden and read-only in a writable folder`, async (t) => {
    const home = new Sandboxed(t, { user, files: { ...files, "project/tls.key": "key" } });
    const inside = await home.run({ sandbox, guardrails });

    assert.equal(await inside.read("project/.env"), "EACCES");
    assert.equal(await inside.read("project/tls.key"), "EACCES");
    assert.equal(await inside.read("project/config/keys/one.pem"), "ENOENT");
    assert.equal(await inside.read("project/config/keys/readme.txt"), "readme");
    assert.equal(await inside.read("project/.git/hooks/pre-commit"), "hook");
    assert.equal(await inside.write("project/.env"), "EACCES");
    assert.equal(await inside.write("project/.git/hooks/post-commit"), "EROFS");
    assert.equal(await inside.write("project/.git/HEAD"), "written");
    for (const path of [".env", "config", "config/keys", ".git", ".git/hooks"]) {
      assert.equal(await inside.rename(`project/${path}`, `project/${path}2`), "EBUSY", path);
    }
    assert.equal(await inside(() => fs.linkSync(".env", "copy")), "EXDEV");
    for (const line of ["umount .env", "unshare -rm umount -l .env", "mount -o remount,rw .git/hooks", "chmod 777 config/keys"]) {
      assert.notEqual(await inside((text) => childProcess.spawnSync(text, { shell: true }).status, line), 0, line);
    }
    assert.equal(home.read("project/.env"), "KEY=1");
  });

  test(`as ${user}, a denied file that the user saves anew or makes later is hidden from the next call`, async (t) => {
    const home = new Sandboxed(t, { user, files });
    const inside = await home.run({ sandbox, guardrails });
    await inside(() => (globalThis.kept = "state"));

    for (const round of [1, 2]) {
      home.write({ "project/saving": `KEY=${round}`, [`project/${round}.key`]: "key" });
      fs.renameSync(home.path("project/saving"), home.path("project/.env"));
      assert.equal(await inside.read("project/.env"), "EACCES");
      assert.equal(await inside.read(`project/${round}.key`), "EACCES");
    }
    fs.rmSync(home.path("project/.git"), { recursive: true });
    home.write({ "project/.git/hooks/new": "hook" });
    assert.equal(await inside.write("project/.git/hooks/new"), "EROFS");
    assert.equal(await inside(() => globalThis.kept), "state");
  });
}

test("the home is the server's own and lasts, and a link left there leads the next start nowhere", async (t) => {
  const home = new Sandboxed(t, { files: { ...files, "deep/er/note.txt": "note", "elsewhere/kept": "" } });
  const first = await home.run({ sandbox: {} });
  assert.equal(await first(() => process.env.HOME), home.folder);
  assert.equal(await first.write(".memory"), "written");
  assert.equal(fs.existsSync(home.path(".memory")), false);
  assert.equal(await first.write("project/lost.txt"), "EROFS");
  await first((target, path) => fs.symlinkSync(`/oldroot${target}`, path), home.path("elsewhere"), home.path("deep"));
  await first.client.close();

  home.setPolicy({ sandbox: { write: ["~/deep/er"] } });
  const second = await home.open();
  assert.equal(await second.read(".memory"), "changed");
  assert.equal(await second.read("deep/er/note.txt"), "note");
  assert.deepEqual(fs.readdirSync(home.path("elsewhere")), ["kept"]);

  home.setPolicy({ sandbox: {} });
  assert.equal(await second.write("deep/er/note.txt"), "EACCES");
});

test("with the whole home listed, Toolsluice's folder is hidden, and its policy and the way to it are locked", async (t) => {
  const home = new Sandboxed(t, { files });
  home.write({ "dotfiles/base.json": JSON.stringify({ version: "1", default: "allow" }) });
  fs.symlinkSync("dotfiles/base.json", home.path("base.json"));
  const inside = await home.run({ extends: ["base.json"], sandbox: { write: ["~"] } });

  assert.equal(await inside.write("secret.txt"), "written");
  assert.equal(await inside.read("home/config.json"), "ENOENT");
  assert.equal(await inside.write("home/machine.json"), "EROFS");
  assert.equal(await inside.write("policy.json"), "EROFS");
  assert.equal(await inside.write("base.json"), "EROFS");
  for (const path of ["home", "policy.json", "base.json", "dotfiles"]) {
    assert.equal(await inside.rename(path, "moved"), "EBUSY", path);
  }
});

test("a pattern that is denied while the server runs covers the files that match it later", async (t) => {
  const home = new Sandboxed(t, { files });
  const inside = await home.run({ sandbox, guardrails: { files: { deny: ["${project}/*.pem"] } } });
  home.setPolicy({ sandbox, guardrails: { files: { deny: ["${project}/*.pem", "${project}/*.key"] } } });
  assert.equal(await inside.read("project/a.txt"), "a");
  home.write({ "project/late.key": "key" });
  assert.equal(await inside.read("project/late.key"), "EACCES");
});

test("a writable folder that does not exist takes no writes, which would be lost", async (t) => {
  const home = new Sandboxed(t);
  const inside = await home.run({ sandbox: { write: ["~/out"] } });
  assert.equal(await inside.write("out/report.txt"), "EROFS");
});

test("a database that is listed without its folder gets no journal, which would be lost", async (t) => {
  const home = new Sandboxed(t, { files: { "notes.db": "" } });
  const inside = await home.run({ sandbox: { write: ["~/notes.db"] } });
  assert.deepEqual([await inside.write("notes.db"), await inside.write("notes.db-wal")], ["written", "EISDIR"]);
});

test("a listed file that is replaced, or a listed folder that is made, is seen by the next call", async (t) => {
  const home = new Sandboxed(t, { files: { "token.txt": "old", saving: "new" } });
  const inside = await home.run({ sandbox: { read: ["~/token.txt"], write: ["~/out"] } });
  assert.equal(await inside.read("token.txt"), "old");
  fs.renameSync(home.path("saving"), home.path("token.txt"));
  assert.equal(await inside.read("token.txt"), "new");
  fs.mkdirSync(home.path("out"));
  await inside.write("out/report.txt");
  assert.equal(home.read("out/report.txt"), "changed");
});

test("a script's first line brings no other package into the sandbox, and a denial hides the server's own", async (t) => {
  const home = new Sandboxed(t, { files: { "other/package.json": "{}", "other/run.sh": "#!/bin/sh\n", "app/ssl/key": "key", "app/lib/key": "key" } });
  home.write({ "app/bin/server.mjs": `#!/usr/bin/env -S -u ${home.path("other/run.sh")} ${process.execPath}\n${home.read("probe/server.mjs")}` });
  for (const path of ["other/run.sh", "app/bin/server.mjs"]) {
    fs.chmodSync(home.path(path), 0o755);
  }
  home.addServer([home.path("app/bin/server.mjs")], { sandbox: { read: [process.execPath] }, guardrails: { files: { deny: ["~/app/lib"] } } });
  const inside = await home.open();
  for (const path of ["other/package.json", "other/run.sh", "app/ssl/key", "app/lib/key"]) {
    assert.equal(await inside.read(path), "ENOENT", path);
  }
});

test("a listed folder may be a link, unless the project or the server could have made it", async (t) => {
  const home = new Sandboxed(t, { files: { ...files, "private/key": "key" } });
  fs.symlinkSync("docs", home.path("manuals"));
  fs.symlinkSync("../private", home.path("project/out"));
  const inside = await home.run({ sandbox: { read: ["~/manuals", "~/missing"], write: ["${project}/out"] } });

  assert.equal(await inside.read("manuals/guide.txt"), "guide");
  assert.equal(await inside.read("project/out/key"), "ENOENT");
  assert.equal(await inside.read("private/key"), "ENOENT");
});

test("with several layers a server gets what all of them allow, and each one's denials", async (t) => {
  const home = new Sandboxed(t, { files });
  const machine = { sandbox: { read: ["~"], write: ["${project}/config"] }, guardrails: { files: { deny: ["~/docs"] } } };
  home.write({ "home/machine.json": JSON.stringify({ version: "1+ext", default: "allow", ...machine }) });
  const inside = await home.run({ sandbox });

  assert.equal(await inside.read("secret.txt"), "ENOENT");
  assert.equal(await inside.read("docs/guide.txt"), "ENOENT");
  assert.equal(await inside.read("project/a.txt"), "a");
  assert.equal(await inside.write("project/a.txt"), "EROFS");
  assert.equal(await inside.write("project/config/new"), "written");
});

test("the real filesystem server works inside, and cannot read what is outside or denied", async (t) => {
  const home = new Sandboxed(t, { files });
  home.addServer(referenceServer("filesystem", "~"), { sandbox, guardrails });
  const client = await home.connect(v1, "stdio");
  const call = async (name, args) => textOf(await client.callTool({ name, arguments: args }));

  await call("write_file", { path: home.path("project/new.txt"), content: "new" });
  assert.equal(home.read("project/new.txt"), "new");
  assert.equal(await call("read_text_file", { path: "~/docs/guide.txt" }), "guide");
  assert.match(await call("read_text_file", { path: home.path("secret.txt") }), /ENOENT/);
  assert.doesNotMatch(await call("search_files", { path: home.path("project"), pattern: "**/*.pem" }), /one\.pem/);
});
