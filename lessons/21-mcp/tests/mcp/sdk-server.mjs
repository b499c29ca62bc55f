// A server made with the official SDK, which here accepts revision 2026-07-28 and nothing older.
import { McpServer, fromJsonSchema } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

function build() {
  const server = new McpServer({ name: "till", version: "1" });
  const properties = { tins: { type: "number" } };
  const inputSchema = fromJsonSchema({ type: "object", properties, required: ["tins"] });
  server.registerTool("price", { inputSchema }, ({ tins }) => ({
    content: [{ type: "text", text: `£${tins * 8}` }],
  }));
  return server;
}

serveStdio(build, { legacy: "reject" });
