// Ten minutes of runs that use each feature, finish, are cancelled, or lose their client.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, request } from "../lib/client.mjs";
import { printTable } from "../lib/figures.mjs";
import { receiveWebhooks } from "../lib/receiver.mjs";
import { LOOK_UP, script, scriptedModel } from "../lib/script.mjs";
import { bridle } from "../lib/server.mjs";
import { PIECES } from "../lib/streams.mjs";

const USERS = 12;
const SAMPLES = 5;
const SECONDS = Number(process.env.BENCH_SECONDS ?? 600);
const SETTLE_MILLIS = 3000;
const TAG = "soaked";
const ATTACHMENT = { type: "file", name: "a.txt", mediaType: "text/plain", data: btoa("A line.\n".repeat(10_000)) };

/** @type {Record<string, import("../lib/script.mjs").Step>} */
const STEPS = {
  pass: () => ["bash", { command: "true" }],
  hang: () => ["bash", { command: "sleep 60 & echo started; sleep 60" }],
  serve: () => ["bash", { command: "sleep 600", background: true }],
  write: (id) => ["bash", { command: `echo ${id} > made.txt` }],
  ask: (id) => [LOOK_UP.name, { key: id }],
  delegate: (id) => ["delegate", { agent: "helper", task: script(id, "pass") }],
};

/** @type {((url: string) => Promise<unknown>)[]} */
const HABITS = [
  inSession({}, (client) => finish(client, "pass")),
  inSession({}, (client) => cancelAt("text_delta", client)),
  inSession({}, (client) => cancelAt("tool_output", client)),
  inSession({}, async (client, url) => {
    client.send({ type: "prompt", text: script(TAG, "pass") });
    await client.until("text_delta");
    client.close();
    const back = new Client(url, client.id);
    assert.equal((await back.until("run_end")).stopReason, "final_answer");
    back.close();
  }),
  inSession({ tools: [LOOK_UP] }, (client) => finish(client, "ask")),
  inSession({ agent: "lead" }, (client) => finish(client, "delegate")),
  inSession({ agent: "apart" }, async (client, url) => {
    await finish(client, "serve");
    await ok(url, "DELETE", `/v1/sessions/${client.id}`);
  }),
  inSession({ agent: "apart" }, async (client, url) => {
    const { runId, seq } = await finish(client, "write", [ATTACHMENT]);
    assert.equal((await ok(url, "POST", `/v1/runs/${runId}/undo`)).changes.length, 1);
    const fork = await ok(url, "POST", `/v1/sessions/${client.id}/fork`, { atSeq: seq });
    for (const id of [client.id, fork.id]) await ok(url, "DELETE", `/v1/sessions/${id}`);
  }),
  inSession({}, async ({ id }, url) => {
    const leave = new AbortController();
    const headers = { accept: "text/event-stream" };
    const events = await fetch(`${url}/v1/sessions/${id}/events`, { headers, signal: leave.signal });
    assert.equal(events.status, 200);
    const run = await ok(url, "POST", "/v1/runs", { sessionId: id, text: script(TAG, "pass") });
    assert.equal(run.stopReason, "final_answer");
    leave.abort();
  }),
  (url) => streamOpenAi(`${url}/v1/chat/completions`, "messages"),
  (url) => streamOpenAi(`${url}/v1/responses`, "input"),
];

/** @type {import("../run.mjs").Measure} */
export default async function measure(provider) {
  provider.answer = scriptedModel(STEPS, PIECES.slice(0, 25), 20);
  const receiver = await receiveWebhooks();
  const server = bridle(provider.url, {
    ...receiver.settings,
    "bridle.permissions.allow": "bash",
    "bridle.agents.lead.subagents": "helper",
    "bridle.agents.helper.description": "Helps.",
    "bridle.agents.apart.workspace": "session",
    "bridle.schedules.clock.cron": "* * * * *",
    "bridle.schedules.clock.prompt": script(TAG, "pass"),
  });
  await server.start();
  const rows = [];
  let runs = 0;
  for (let sample = 1; sample <= SAMPLES; sample++) {
    const [began, cpuBefore] = [Date.now(), server.cpuMillis()];
    const user = async () => {
      while (Date.now() < began + (SECONDS * 1000) / SAMPLES) await HABITS[runs++ % HABITS.length](server.url);
    };
    await Promise.all(Array.from({ length: USERS }, user));
    const cores = (server.cpuMillis() - cpuBefore) / (Date.now() - began);
    await sleep(SETTLE_MILLIS);
    rows.push({
      Minute: (sample * SECONDS) / SAMPLES / 60,
      Runs: runs,
      Webhooks: receiver.attempts.filter(({ taken }) => taken).length,
      "Server's cores": cores,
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
 * @param {object} fields the new session's
 * @param {(client: Client, url: string) => Promise<unknown>} habit
 */
function inSession(fields, habit) {
  return async (/** @type {string} */ url) => {
    const client = await Client.open(url, fields);
    await habit(client, url);
    client.close();
  };
}

/**
 * A run whose one call succeeds.
 * @param {Client} client
 * @param {string} step
 * @param {object[]} [blocks]
 */
async function finish(client, step, blocks) {
  /** @type {boolean[]} */
  const failures = [];
  client.send({ type: "prompt", text: script(TAG, step), blocks });
  const end = await client.until("run_end", ({ type, kind, callId, isError }) => {
    if (kind === "client") client.send({ type: "tool_result", callId, content: "Found." });
    if (type === "tool_result") failures.push(isError);
  });
  assert.deepEqual([step, end.stopReason, failures], [step, "final_answer", [false]]);
  return end;
}

/**
 * @param {string} type
 * @param {Client} client
 */
async function cancelAt(type, client) {
  client.send({ type: "prompt", text: script(TAG, "hang") });
  await client.until(type);
  client.send({ type: "cancel" });
  assert.equal((await client.until("run_end")).stopReason, "cancelled");
}

/**
 * @param {string} url
 * @param {string} key where the body has its messages
 */
async function streamOpenAi(url, key) {
  const messages = [{ role: "user", content: script(TAG, "pass") }];
  const body = JSON.stringify({ model: "default", stream: true, [key]: messages });
  const response = await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body });
  assert.match(await response.text(), new RegExp(`${TAG}"`));
}

/** @param {Parameters<typeof request>} what */
async function ok(...what) {
  const answer = await request(...what);
  assert.ok(answer.ok, JSON.stringify(answer.body));
  return answer.body;
}
