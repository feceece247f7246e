// 10,000 idle connected sessions and 1,000 streams at once, in a 512 MB heap.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { openMany } from "../lib/client.mjs";
import { printTable } from "../lib/figures.mjs";
import { bridle } from "../lib/server.mjs";
import { streamToAll } from "../lib/streams.mjs";

const IDLE = 10_000;
const STREAMS = 1000;
const ROUNDS = 5;

/** @type {import("../run.mjs").Measure} */
export default async function measure(provider) {
  const server = bridle(provider.url);
  await server.start();
  /** @param {string} when */
  const sample = (when) => ({ When: when, "Live heap, MB": server.liveHeapMegabytes(), Threads: server.threads() });
  const rows = [sample("Started")];
  const idle = await openMany(server.url, IDLE);
  rows.push(sample(`${IDLE} empty sessions connected`));

  const clients = await openMany(server.url, STREAMS);
  for (let round = 1; round < ROUNDS; round++) await streamToAll(provider, clients);
  const gate = new EventEmitter().setMaxListeners(STREAMS);
  await streamToAll(provider, clients, () => {
    const sampled = once(gate, "sampled");
    if (gate.listenerCount("sampled") === STREAMS) {
      rows.push(sample(`And ${STREAMS} streams open`));
      gate.emit("sampled");
    }
    return sampled;
  });

  const lost = idle.filter((client) => client.socket.readyState !== client.socket.OPEN).length;
  await server.kill();
  assert.equal(lost, 0, "idle connections were lost");
  printTable("Every stream's text arrived whole, and every idle connection held", rows);
}
