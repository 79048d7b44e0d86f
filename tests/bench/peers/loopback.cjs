// supergateway has no flag for its host, and would listen on every interface.
const { Server } = require("node:net");

const listen = Server.prototype.listen;
Server.prototype.listen = function (where, ...rest) {
  const port = Number(typeof where === "object" ? where.port : where);
  return listen.call(this, { port, host: "127.0.0.1" }, ...rest.filter((argument) => typeof argument === "function"));
};
