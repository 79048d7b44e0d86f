// The preload that keeps the servers off the network does so.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { offlineEnvironment } from "./support/servers.js";

/** Runs in the child. Every attempt is aimed at this test's own sockets. */
async function tryEachWayOut(tcpPort, udpPort) {
  const [dgram, dns, http, http2, net, tls, { once }, { promisify }] = await Promise.all(
    ["dgram", "dns", "http", "http2", "net", "tls", "events", "util"].map((name) => import(`node:${name}`)),
  );
  const host = "127.0.0.1";
  const url = `http://${host}:${tcpPort}`;
  const socket = dgram.createSocket("udp4").unref();
  const resolver = new dns.promises.Resolver({ timeout: 100, tries: 1 });
  resolver.setServers([`${host}:${udpPort}`]);
  const attempts = {
    tcp: once(net.connect(tcpPort, host), "connect"),
    tls: once(tls.connect(tcpPort, host), "secureConnect"),
    http: once(http.get(url), "response"),
    http2: new Promise((resolve, reject) => http2.connect(url).on("error", reject).on("close", resolve)),
    fetch: fetch(url),
    udp: promisify(socket.send).call(socket, "hello", udpPort, host),
    lookup: promisify(dns.lookup)("localhost"),
    promisedLookup: dns.promises.lookup("localhost"),
    resolve: resolver.resolve4("server.invalid"),
  };
  const results = await Promise.allSettled(Object.values(attempts));
  const wasRefused = ({ reason }) => (reason?.cause ?? reason)?.code === "ENETUNREACH";
  console.log(JSON.stringify(Object.keys(attempts).filter((_, index) => !wasRefused(results[index]))));
}

test("a server can neither connect nor look up a name", async (t) => {
  const home = mkdtempSync(join(tmpdir(), "toolsluice-"));
  const tcp = createServer((socket) => socket.on("error", () => {}).resume().end("HTTP/1.1 204 No Content\r\n\r\n")).listen(0, "127.0.0.1");
  const udp = createSocket("udp4").bind(0, "127.0.0.1");
  t.after(() => {
    tcp.close();
    udp.close();
    rmSync(home, { recursive: true });
  });
  await Promise.all([once(tcp, "listening"), once(udp, "listening")]);

  const script = `(${tryEachWayOut})(${tcp.address().port}, ${udp.address().port})`;
  const { stdout } = await promisify(execFile)(process.execPath, ["-e", script], { env: offlineEnvironment(home) });
  assert.deepEqual(JSON.parse(stdout), []);
});
