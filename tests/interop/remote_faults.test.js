// Faults that have been reported against MCP proxies, with a remote server behind the gateway.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { textOf } from "./support/clients.js";
import { event, rpc, saying, sessionWith } from "./support/scripted_remote.js";

const call = { name: "tool", arguments: {} };
const log = { method: "notifications/message", params: { level: "info", data: "working" } };
const onCall = (answer) => (x) => x.method === "tools/call" && answer(x);

const tools = [
  { name: "hidden", inputSchema: { type: "object" } },
  { name: "shown", inputSchema: { type: "object" }, outputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
];
for (const [name, answer] of Object.entries({
  "after another event": (x, list) => x.stream().end(`: hello\n\nevent: ping\ndata: 1\n\n${event(log)}data: ${list}\n\n`),
  "after a BOM": (x, list) => x.stream().end(`\uFEFFdata: ${list}\n\n`),
  "as JSON after a BOM": (x, list) => x.json(`\uFEFF${list}`),
  "over several lines that end in CR": (x, list) => x.stream().end(`data:${list.replaceAll(",", ",\rdata:")}\r\r`),
  "in a batch": (x, list) => x.json(`[${rpc(log)},${list}]`),
  "twice": (x, list) => x.stream().end(`data: ${list}\n\ndata: ${list}\n\n`),
  "as text/plain": (x, list) => x.json(list, 200, { "Content-Type": "text/plain" }),
})) {
  test(`a hidden tool stays hidden when the list arrives ${name}`, async (t) => {
    const { client } = await sessionWith(t, (x) => x.method === "tools/list" && answer(x, rpc({ id: x.id, result: { tools } })));
    const first = await client.ask("tools/list");
    assert.deepEqual((first.method ? await client.next() : first).result.tools, [tools[1]]);
    assert.equal(textOf((await client.ask("tools/call", call)).result), "ran");
  });
}

test("a hidden tool stays hidden when the list arrives on the GET stream", async (t) => {
  const { client, server } = await sessionWith(t, (x) => {
    if (x.method === "tools/list") {
      x.status(202);
      return server.all("GET")[0].response.write(event({ id: x.id, result: { tools } }));
    }
    return x.verb === "GET" && x.stream().write(event(log));
  });
  await client.next();
  assert.deepEqual((await client.ask("tools/list")).result.tools, [tools[1]]);
});

test("a notification is not taken for the reply", async (t) => {
  const { client } = await sessionWith(t, onCall((x) => x.stream().end(event(log) + event({ id: x.id, result: saying("done") }))));
  assert.equal((await client.ask("tools/call", call)).method, log.method);
  assert.equal(textOf((await client.next()).result), "done");
});

test("characters that are split across reads arrive whole", async (t) => {
  const words = "é世😀";
  const dribble = async (x) => {
    const stream = x.stream();
    for (const byte of Buffer.from(`\uFEFF${event({ id: x.id, result: saying(words) })}`.replaceAll("\n", "\r\n"))) {
      stream.write(Buffer.of(byte));
      await setTimeout(1);
    }
    return stream.end();
  };
  const { client } = await sessionWith(t, onCall(dribble));
  assert.equal(textOf((await client.ask("tools/call", call)).result), words);
});

for (const [name, answer] of Object.entries({
  JSON: (x, result) => x.json({ result }),
  "an event": (x, result) => x.stream().end(event({ id: x.id, result })),
})) {
  test(`large calls and results pass as ${name}, and one over 128 MB is an error`, async (t) => {
    const resultOf = ({ size, text }) => saying(text ?? "x".repeat(size));
    const { client } = await sessionWith(t, onCall((x) => answer(x, resultOf(x.params.arguments))));
    const ask = (args) => client.ask("tools/call", { ...call, arguments: args });
    assert.match((await ask({ size: 129 << 20 })).error.message, /larger than the limit of 128 MB/);
    for (const size of [65 << 10, 12 << 20, 127 << 20]) {
      assert.equal(textOf((await ask({ size })).result).length, size);
    }
    const text = "😀".repeat(1 << 19);
    assert.ok(textOf((await ask({ text })).result) === text);
  });
}

test("the digits of numbers, and half a surrogate pair, pass both ways", async (t) => {
  const values = '{"big":9007199254740993,"huge":123456789012345678901234567890,"exact":1.10,"cut":"\\ud83d"}';
  const request = `{"jsonrpc":"2.0","id":9007199254740993,"method":"tools/call","params":{"name":"tool","arguments":${values}}}`;
  const reply = `{"jsonrpc":"2.0","id":9007199254740993,"result":{"content":[],"structuredContent":${values}}}`;
  const { client, server } = await sessionWith(t, onCall((x) => x.stream().end(`data: ${reply}\n\n`)));
  client.send(request);
  assert.equal(await client.nextLine(), reply);
  assert.equal(server.all("tools/call")[0].body, request);
});

for (const [name, answer] of Object.entries({
  "hangs up without a word": (x) => x.response.socket.end(),
  "resets the connection": (x) => x.response.socket.resetAndDestroy(),
  "hangs up in the middle of an event": (x) => x.stream().write("data: {", () => x.response.destroy()) || true,
  "answers 502": (x) => x.status(502),
  "answers with a web page": (x) => x.json("<html></html>", 200, { "Content-Type": "text/html" }),
})) {
  test(`a call is sent once when the server ${name}`, async (t) => {
    const { client, server } = await sessionWith(t, onCall(answer));
    await client.ask("ping");
    assert.match((await client.ask("tools/call", call)).error.message, /may or may not have taken effect/);
    assert.equal(textOf((await client.ask("ping")).result), "ran");
    assert.equal(server.all("tools/call").length, 1);
  });
}

test("an error that names no request goes to the caller whose POST it answers", async (t) => {
  const error = { code: -32603, message: "Broken" };
  const { client } = await sessionWith(t, onCall((x) => x.json({ id: null, error })));
  assert.deepEqual(await client.ask("tools/call", call), { jsonrpc: "2.0", id: "asked-1", error });
});
