// Preloaded into each server, since several send telemetry as they start. Every way out fails as it would with no network.
const dgram = require("node:dgram");
const dns = require("node:dns");
const { syncBuiltinESMExports } = require("node:module");
const net = require("node:net");

const refusal = () => Object.assign(new Error("The test allows no network."), { code: "ENETUNREACH" });

// TLS, HTTP, HTTP/2 and fetch all connect through this. Callers add their listeners after it returns.
net.Socket.prototype.connect = function () {
  this.connecting = true;
  setImmediate(() => this.destroy(refusal()));
  return this;
};

function failByCallback(...args) {
  const callback = args.at(-1);
  if (typeof callback === "function") {
    setImmediate(callback, refusal());
  }
}

dgram.Socket.prototype.connect = failByCallback;
dgram.Socket.prototype.send = failByCallback;

function replaceLookups(api, replacement) {
  for (const owner of [api, api.Resolver.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner).filter((key) => /^(lookup|resolve|reverse)/.test(key))) {
      owner[name] = replacement;
    }
  }
}

replaceLookups(dns, failByCallback);
replaceLookups(dns.promises, () => Promise.reject(refusal()));
syncBuiltinESMExports();
