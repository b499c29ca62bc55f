// Loaded before a server. The reference server would listen on every network, so this moves it to
// a free loopback port, and prints its address.
import { Server } from "node:net";

const listen = Server.prototype.listen;

/** @this {Server} */
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.address());
    console.error(`http://127.0.0.1:${port}/mcp`);
  });
};
