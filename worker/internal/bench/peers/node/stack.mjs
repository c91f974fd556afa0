// The usual Node stack, behind the same HTTP face as the worker.
import { createServer } from "node:http";
import { Readability } from "@mozilla/readability";
import { JSDOM, VirtualConsole } from "jsdom";
import robotsParser from "robots-parser";
import TurndownService from "turndown";

const turndown = new TurndownService();
const robots = new Map();

async function scrape(url) {
  const file = new URL("/robots.txt", url).href;
  if (!robots.has(file)) robots.set(file, robotsParser(file, await (await fetch(file)).text()));
  if (!robots.get(file).isAllowed(url, "bench")) throw new Error("disallowed");
  const { window } = new JSDOM(await (await fetch(url)).text(), { url, virtualConsole: new VirtualConsole() });
  const markdown = turndown.turndown(new Readability(window.document).parse()?.content ?? "");
  window.close();
  return markdown;
}

// A timer that closes idle connections would fire late, behind a slow page, and reset one in use.
createServer({ keepAliveTimeout: 0 }, async (request, response) => {
  // A page that jsdom gives up on has still been paid for.
  await scrape(new URL(request.url, "http://bench").searchParams.get("url")).catch((error) => console.error("node:", error.message));
  response.writeHead(204).end();
}).listen(process.env.PORT, "127.0.0.1");
