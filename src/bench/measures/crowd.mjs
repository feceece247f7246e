// 10,000 idle connected sessions and 1,000 streams at once, in a 512 MB heap.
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
  rows.push(sample(`${IDLE} idle sessions connected`));

  const clients = await openMany(server.url, STREAMS);
  for (let round = 1; round < ROUNDS; round++) await streamToAll(provider, clients);
  const streaming = streamToAll(provider, clients);
  // The sample stops this process, the provider included, so every stream stays open meanwhile.
  await allAsked(provider, STREAMS);
  rows.push(sample(`And ${STREAMS} streams open`));
  await streaming;

  const lost = idle.filter((client) => client.socket.readyState !== client.socket.OPEN).length;
  await server.kill();
  printTable(`Every stream's text arrived whole; ${lost} idle connections were lost`, rows);
}

/**
 * @param {import("../lib/provider.mjs").Provider} provider
 * @param {number} count
 * @returns {Promise<void>}
 */
function allAsked(provider, count) {
  const answer = provider.answer;
  let asked = 0;
  return new Promise((resolve) => {
    provider.answer = (call) => {
      answer(call);
      if (++asked === count) resolve();
    };
  });
}
