import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { v1 } from "../support/clients.js";

assert.ok(process.env.TOOLSLUICE_SETUP && process.env.WINECONFIGDIR, "Run this with './dev windows'.");

export const folder = join(process.env.LOCALAPPDATA, "Programs", "Toolsluice");
export const program = join(folder, "toolsluice.exe");

export function install() {
  assert.equal(spawnSync(resolve(process.env.TOOLSLUICE_SETUP), ["/S"], { stdio: "ignore" }).status, 0);
}

export async function until(condition) {
  while (!condition()) {
    await setTimeout(100);
  }
}

/** A user's folders. The PATH has no Qt in it, so the programs need all that was installed beside them. */
export class User {
  constructor(test) {
    this.test = test;
    this.home = join(mkdtempSync(join(tmpdir(), "user-")), "José 名");
    this.project = this.path("app");
    mkdirSync(this.project, { recursive: true });
    this.env = {
      PATH: `${dirname(process.execPath)};${process.env.SystemRoot}\\System32`,
      SystemRoot: process.env.SystemRoot,
      ComSpec: process.env.ComSpec,
      USERPROFILE: this.home,
      APPDATA: this.path("AppData/Roaming"),
      LOCALAPPDATA: this.path("AppData/Local"),
    };
  }

  path(name) {
    return join(this.home, name);
  }

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), typeof content === "string" ? content : JSON.stringify(content));
    return this.path(name);
  }

  run(args, input = "", command = program) {
    return spawnSync(command, args, { env: this.env, cwd: this.project, encoding: "utf8", input, maxBuffer: 1e8 });
  }

  /** Runs a command that must succeed, and returns its stdout. */
  toolsluice(...args) {
    const { status, stdout, stderr } = this.run(args);
    assert.equal(status, 0, stdout + stderr);
    return stdout;
  }

  log() {
    return this.toolsluice("log", "--json").split("\n").filter(Boolean).map((line) => JSON.parse(line));
  }

  /** Starts a config's entry as its client would. */
  async connect({ command, args }) {
    const client = new v1.Client({ name: "interop", version: "1.0.0" });
    this.test.after(() => client.close());
    await client.connect(new v1.Stdio({ command, args, env: this.env, cwd: this.project, stderr: "inherit" }));
    return client;
  }
}
