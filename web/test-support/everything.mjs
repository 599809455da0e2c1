/** Runs MCP's reference server over HTTP, on loopback and not on every interface as it would. */
import { Server } from "node:http";
import process from "node:process";

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  this.prependListener("request", (request) => {
    const push = request.push.bind(request);
    request.push = (chunk) => {
      if (chunk?.includes('"tools/call"')) process.send("called");
      return push(chunk);
    };
  });
  return listen.call(this, Number(process.argv[2]), "127.0.0.1", () =>
    process.send(this.address().port),
  );
};
process.on("disconnect", () => process.exit());
await import("@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js");
