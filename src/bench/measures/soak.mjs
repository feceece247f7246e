// Ten minutes of runs that finish, are cancelled in a reply or a command, or lose their client.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../lib/client.mjs";
import { printTable } from "../lib/figures.mjs";
import { bridle } from "../lib/server.mjs";
import { PIECES } from "../lib/streams.mjs";

const USERS = 20;
const SAMPLES = 5;
const MINUTES_A_SAMPLE = 2;
const SETTLE_MILLIS = 3000;

/** @type {((client: Client, url: string) => Promise<unknown>)[]} */
const HABITS = [
  (client) => client.ask("true"),
  (client) => cancelAt("text_delta", client),
  (client) => cancelAt("tool_output", client),
  async (client, url) => {
    client.send({ type: "prompt", text: "true" });
    await client.until("text_delta");
    client.close();
    const back = new Client(url, client.id);
    assert.equal((await back.until("run_end")).stopReason, "final_answer");
    back.close();
  },
];

/** @type {import("../run.mjs").Measure} */
export default async function measure(provider) {
  provider.answer = async (call) => {
    const { prompt, results } = call.read();
    if (!(await call.sayPaced(PIECES.slice(0, 25), 20))) return;
    if (results) call.finish();
    else call.finishWithCall("call", "bash", { command: prompt });
  };
  const server = bridle(provider.url, { "bridle.permissions.allow": "bash" });
  await server.start();
  const rows = [];
  let runs = 0;
  for (let sample = 1; sample <= SAMPLES; sample++) {
    const until = Date.now() + MINUTES_A_SAMPLE * 60_000;
    const user = async () => {
      while (Date.now() < until) {
        const client = await Client.open(server.url);
        await HABITS[runs++ % HABITS.length](client, server.url);
        client.close();
      }
    };
    await Promise.all(Array.from({ length: USERS }, user));
    await sleep(SETTLE_MILLIS);
    rows.push({
      Minute: sample * MINUTES_A_SAMPLE,
      Runs: runs,
      "Live heap, MB": server.liveHeapMegabytes(),
      Threads: server.threads(),
      Descriptors: server.descriptors(),
      "Child processes": server.children(),
    });
  }
  await server.kill();
  printTable("Soak", rows);
}

/**
 * @param {string} type
 * @param {Client} client
 */
async function cancelAt(type, client) {
  client.send({ type: "prompt", text: "sleep 60 & echo started; sleep 60" });
  await client.until(type);
  client.send({ type: "cancel" });
  assert.equal((await client.until("run_end")).stopReason, "cancelled");
}
