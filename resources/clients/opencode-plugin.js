// Written by Toolsluice, which judges each tool call. "toolsluice clients restore opencode" deletes this file.
import { spawn } from "node:child_process";

const { command, explanation } = {/* SETTINGS */};
const timeoutMs = 90_000;

function run(input) {
  return new Promise((resolve, reject) => {
    const child = spawn(command[0], command.slice(1));
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      reject(new Error("It did not answer in time."));
    }, timeoutMs);
    let output = "";
    let errors = "";
    child.on("error", (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on("close", (status) => {
      clearTimeout(timer);
      resolve({ status, output, errors });
    });
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (errors += text));
    // If the program leaves its input unread, its exit status says why.
    child.stdin.on("error", () => {});
    child.stdin.end(input);
  });
}

function denialIn(output) {
  try {
    const { decision, reason } = JSON.parse(output);
    return decision === "deny" ? reason : undefined;
  } catch {
    return undefined;
  }
}

export const Toolsluice = async ({ directory }) => ({
  "tool.execute.before": async ({ tool, sessionID }, { args }) => {
    const input = JSON.stringify({ tool, sessionID, args: args ?? {}, cwd: directory });
    const { status, output, errors } = await run(input).catch((error) => ({ errors: error.message }));
    // With status 2, the program has given the cause itself.
    if (status === 2 && errors.trim() !== "") {
      throw new Error(errors.trim());
    }
    if (status !== 0 || output !== "") {
      throw new Error((status === 0 && denialIn(output)) || `${errors.trim()}\n${explanation}`.trim());
    }
  },
});
