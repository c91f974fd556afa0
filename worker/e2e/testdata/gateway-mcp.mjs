// Drives a gateway's /mcp with the official SDK.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [gateway, key, site] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
const requestInit = { headers: { Authorization: `Bearer ${key}` } };
await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", gateway), { requestInit }));
const { tools } = await client.listTools();
console.log("tools", tools.map((tool) => tool.name).sort().join(" "));
for (const input of [{ url: `${site}/pears` }, { url: `${site}/shed` }, { link: site }]) {
  const result = await client.callTool({ name: "scrape", arguments: input });
  console.log(result.isError ? "error" : "ok", `structured=${"structuredContent" in result}`, result.content[0].text);
}
await client.close();
