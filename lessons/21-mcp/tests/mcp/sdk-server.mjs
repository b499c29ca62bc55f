// A server made with the official SDK, which here accepts revision 2026-07-28 and nothing older.
// It speaks over its pipes, or with the argument `http` over HTTP.
import { McpServer, createMcpHandler, fromJsonSchema } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/** @returns {McpServer} */
function build() {
  const server = new McpServer({ name: "shop", version: "1" });
  const properties = { tins: { type: "number" }, shop: { type: "string", "x-mcp-header": "Shop" } };
  const inputSchema = fromJsonSchema({ type: "object", properties, required: ["tins"] });
  server.registerTool("price", { inputSchema }, ({ tins }) => ({
    content: [{ type: "text", text: `£${tins * 8}` }],
  }));
  return server;
}

/**
 * @param {import("node:http").IncomingMessage} request
 * @param {import("node:http").ServerResponse} response
 */
async function answer(request, response) {
  const { method } = request;
  const headers = /** @type {Record<string, string>} */ (request.headers);
  const body = await buffer(request);
  const handler = createMcpHandler(build, { legacy: "reject" });
  const reply = await handler.fetch(new Request("http://127.0.0.1/mcp", { method, headers, body }));
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  response.end(await reply.text());
}

if (process.argv[2] === "http") {
  createServer(answer).listen(0, "127.0.0.1");
} else {
  serveStdio(build, { legacy: "reject" });
}
