// An asynchronous agent: it asks for every page at once and prints each title as it comes.
//
//   npm install @google-cloud/pubsub
//   GOOGLE_CLOUD_PROJECT=valet-dev node agent.mjs example.com example.org
import { randomUUID } from "node:crypto";
import { PubSub } from "@google-cloud/pubsub";

// The emulator needs no key, but without one the library goes looking for cloud credentials.
const apiKey = process.env.PUBSUB_EMULATOR_HOST && "emulator";
const pubsub = new PubSub({ projectId: process.env.GOOGLE_CLOUD_PROJECT, apiKey });
const calls = pubsub.topic("valet-calls");
// One process reads one subscription. Give each other agent a reply_to label and its own.
const replies = pubsub.subscription("valet-results");
const waiting = new Map();

function print({ ok, output, error, meta, id }) {
  console.log(`${meta?.url ?? id}: ${ok ? JSON.stringify(output.title) : `${error.code}: ${error.message}`}`);
}

// Every result was paid for, so one that an earlier run asked for is printed too: its meta says what it answers.
// A message is acknowledged only once it has been used. If this process dies first, the next run gets it.
const printed = new Set();
replies.on("message", (message) => {
  const { type, call_id } = message.attributes;
  if (type === "result" && !printed.has(call_id)) {
    print(JSON.parse(message.data));
    printed.add(call_id);
    waiting.get(call_id)?.();
  }
  message.ack();
});

const timeLimit = Number(process.env.TIME_LIMIT_MS ?? 60_000);

async function ask(url) {
  const id = randomUUID();
  const deadline = new Date(Date.now() + timeLimit);
  const call = { id, account: "acme", tool: "scrape", args: { url, max_chars: 2000 }, meta: { url }, deadline };
  let timer;
  // A worker answers by the deadline, but there may be no worker.
  await new Promise((resolve, reject) => {
    waiting.set(id, resolve);
    timer = setTimeout(reject, timeLimit, new Error("no answer by the deadline; a late one waits for the next run"));
    calls.publishMessage({ json: call }).catch(reject);
  }).catch((error) => {
    console.error(`${url}: ${error.message}`);
    process.exitCode = 1;
  });
  clearTimeout(timer);
}

await Promise.all(process.argv.slice(2).map(ask));
await replies.close();
await pubsub.close();
