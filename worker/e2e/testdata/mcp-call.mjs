// Makes one call to valet mcp with the official SDK, and prints the reply's text.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [name, url, input, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
const result = await client.callTool({ name, arguments: { url, ...JSON.parse(input) } });
console.log(result.content[0].text);
await client.close();
