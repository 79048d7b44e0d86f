// Streamable HTTP in the handshake revisions, and HTTP+SSE, against a scripted server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { textOf, v1 } from "./support/clients.js";
import { until } from "./support/remote.js";
import {
  _meta,
  event,
  gatewayBefore,
  initialize,
  initialized,
  rpc,
  saying,
  scriptedServer,
  sessionWith,
  workspaceServing,
} from "./support/scripted_remote.js";

const call = { name: "tool", arguments: {} };
const changed = { method: "notifications/resources/list_changed" };

test("messages piped in at once keep their order, and carry the session and its version", async (t) => {
  const { client, server } = await gatewayBefore(t);
  const notes = Array.from({ length: 30 }, (_, n) => ({ method: `notifications/note${n}` }));
  const messages = [initialize, initialized, ...notes, { id: 1, method: "tools/call", params: call }];
  client.send(...messages);
  assert.equal(await client.close(), 0);

  assert.equal((await client.next()).id, "init");
  assert.equal(textOf((await client.next()).result), "ran");
  assert.deepEqual(server.methods(), messages.map(({ method }) => method));
  const [first, ...later] = server.seen;
  assert.equal(first.headers["mcp-session-id"], undefined);
  assert.equal(first.headers.accept, "application/json, text/event-stream");
  for (const { headers } of later) {
    assert.deepEqual([headers["mcp-session-id"], headers["mcp-protocol-version"]], ["session-1", "2025-06-18"]);
  }
  assert.equal(later.at(-1).verb, "DELETE");
});

test("without a handshake, calls are judged, and a last notification is still delivered", async (t) => {
  const { client, server } = await gatewayBefore(t);
  await client.ask("tools/list");
  client.send({ id: 0, method: "tools/call", params: { name: "hidden" } }, { id: "0", method: "tools/call", params: call }, changed);
  await client.close();
  assert.match(textOf((await client.next()).result), /^Blocked by policy/);
  assert.equal((await client.next()).id, "0");
  assert.deepEqual(server.methods(), ["tools/call", changed.method]);
});

test("calls that the server keeps open, with or without a head, hold up no other", async (t) => {
  const count = 40;
  const { client, server } = await sessionWith(t, (x) => x.method === "tools/call" && (x.id % 2 ? x.stream() : true));
  client.send(...Array.from({ length: count }, (_, id) => ({ id, method: "tools/call", params: call })));
  await until(t, () => server.all("tools/call").length === count);
  assert.equal(textOf((await client.ask("ping")).result), "ran");
});

test("the server's request reaches the client in the middle of a call, and the answer goes back", async (t) => {
  const { client, server } = await sessionWith(t, (x) => {
    return x.method === "tools/call" && x.stream().write(event({ id: x.id, method: "roots/list" }));
  });
  const request = await client.ask("tools/call", call);
  assert.equal(request.method, "roots/list");
  client.send({ id: request.id, result: { roots: [] } });
  await until(t, () => server.seen.some(({ result }) => result?.roots));
  const [open] = server.all("tools/call");
  open.response.end(event({ id: open.id, result: saying("done") }));
  assert.equal(textOf((await client.next()).result), "done");
});

test("the GET stream is opened again from its last event", async (t) => {
  const { client, server } = await sessionWith(t, (x) => {
    const id = Number(x.headers["last-event-id"] ?? 0) + 1;
    return x.verb === "GET" && (id > 2 ? x.stream() : x.stream().end(`retry: 1\nid: ${id}\n${event({ ...changed, params: { id } })}`));
  });
  assert.deepEqual([(await client.next()).params, (await client.next()).params], [{ id: 1 }, { id: 2 }]);
  await until(t, () => server.all("GET").length === 3);
});

test("a call's stream is resumed after the delay that the server asks for", async (t) => {
  const times = [];
  const { client, server } = await sessionWith(t, (x) => {
    if (x.method === "tools/call") {
      times.push(performance.now());
      return x.stream().end("id: e1\nretry: 1500\ndata:\n\nid: unfinished\ndata: {");
    }
    if (x.headers["last-event-id"] === "e1") {
      times.push(performance.now());
      return x.stream().end(event({ id: server.all("tools/call")[0].id, result: saying("resumed") }));
    }
  });
  assert.equal(textOf((await client.ask("tools/call", call)).result), "resumed");
  assert.ok(times[1] - times[0] >= 1450, `${times}`);
  assert.equal(server.all("tools/call").length, 1);
});

test("a stream that cannot be resumed fails its call", async (t) => {
  const { client } = await sessionWith(t, (x) => {
    return x.method === "tools/call" ? x.stream().end("id: e1\nretry: 1\n\n") : x.headers["last-event-id"] && x.status(503);
  });
  assert.match((await client.ask("tools/call", call)).error.message, /503.*may or may not have taken effect/);
});

test("a cancellation is posted, and the call's stream is let go", async (t) => {
  const { client, server } = await sessionWith(t, (x) => x.method === "tools/call" && x.stream());
  client.send({ id: 7, method: "tools/call", params: call });
  await until(t, () => server.all("tools/call").length === 1);
  client.send({ method: "notifications/cancelled", params: { requestId: 7 } });
  await until(t, () => server.all("tools/call")[0].isClosed);
  assert.equal(server.all("notifications/cancelled")[0].params.requestId, 7);
});

for (const [name, refuse] of Object.entries({
  404: (x) => x.status(404),
  "400, as the reference server does": (x) =>
    x.json(rpc({ id: null, error: { code: -32000, message: "Bad Request: No valid session ID provided" } }), 400),
})) {
  test(`a session that has expired (${name}) fails the call at once, and the next call gets a new one`, async (t) => {
    const { client, server } = await sessionWith(t, (x) => {
      return x.method === "tools/call" && x.headers["mcp-session-id"] === "session-1" && refuse(x);
    });
    assert.match((await client.ask("tools/call", call)).error.message, /ended the session.*Try again/);
    assert.equal(textOf((await client.ask("tools/call", call)).result), "ran");
    const once = ["initialize", initialized.method, "tools/call"];
    assert.deepEqual(server.methods(), [...once, ...once]);
  });
}

test("behind the HTTP front, a session that has expired ends the client's own", async (t) => {
  const server = await scriptedServer(t, (x) => x.method === "tools/call" && x.status(404));
  const client = await (await workspaceServing(t, server)).connect(v1, "http");
  await assert.rejects(client.callTool(call), /ended the session/);
  await assert.rejects(client.callTool(call), { code: 404 });
});

test("a 404 that blames the request does not end the session", async (t) => {
  const error = { code: -32602, message: "No such session to look up" };
  const { client, server } = await sessionWith(t, (x) => x.method === "tools/call" && x.json({ error }, 404));
  assert.deepEqual((await client.ask("tools/call", call)).error, error);
  await client.ask("ping");
  assert.equal(server.all("initialize").length, 1);
});

test("a 404 for the GET stream does not end the session", async (t) => {
  const { client, server } = await sessionWith(t, (x) => x.verb === "GET" && x.status(404));
  await until(t, () => server.all("GET")[0]?.isClosed);
  assert.equal(textOf((await client.ask("tools/call", call)).result), "ran");
  assert.equal(server.all("initialize").length, 1);
});

/** A script for HTTP+SSE. `refuse` answers a POST to the stream's URL. */
function oldSse(endpoint, refuse = (x) => x.status(405)) {
  let stream;
  return (x) => {
    if (x.verb === "GET") {
      stream = x.stream();
      return stream.write(`event: endpoint\r\ndata: ${endpoint}\r\n\r\n`);
    }
    if (x.url === "/mcp") {
      return refuse(x);
    }
    if (x.params?.name === "crash") {
      stream.destroy();
    } else if (x.id !== undefined) {
      stream.write(`event: message\n${event({ id: x.id, result: saying(x.url) })}`);
    }
    return x.response.writeHead(202).end("Accepted");
  };
}

test("HTTP+SSE: a probe is refused, a lost stream fails the call, and the next call connects again", async (t) => {
  const { client, server } = await gatewayBefore(t, oldSse("messages?session=1"));
  assert.match((await client.ask("server/discover", { _meta })).error.message, /does not speak revision 2026-07-28/);
  client.send(initialize, initialized);
  await client.next();
  assert.match((await client.ask("tools/call", { name: "crash" })).error.message, /stream has ended.*may or may not/);
  assert.equal(textOf((await client.ask("tools/call", call)).result), "/messages?session=1");
  assert.equal(server.all("tools/call").length, 2);
});

test("HTTP+SSE: a server that opens its stream for a POST too is recognised", async (t) => {
  const { client } = await sessionWith(t, oldSse("/m", (x) => x.stream().write("event: endpoint\ndata: /other\n\n")));
  assert.equal(textOf((await client.ask("tools/call", call)).result), "/m");
});
