// Server CPU a chunk, and the first token's delay, with 300 streams at once.
import assert from "node:assert/strict";
import { openMany } from "../lib/client.mjs";
import { median, printTable, quantile } from "../lib/figures.mjs";
import { bridle, peer } from "../lib/server.mjs";
import { PIECES, streamToAll } from "../lib/streams.mjs";

const STREAMS = 300;
const WARM_UP_ROUNDS = 30;
const ROUNDS = 10;

/** @type {import("../run.mjs").Measure} */
export default async function measure(provider, { peers }) {
  const entrants = [bridle(provider.url), ...peers.map((name) => peer(name, provider.url))].map((server) => ({
    server,
    rounds: /** @type {Awaited<ReturnType<typeof oneRound>>[]} */ ([]),
  }));
  for (const { server } of entrants) await server.start();
  // They take turns, so that a slow minute of the machine falls on all of them.
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const { server, rounds } of entrants) {
      rounds.push(await oneRound(provider, server));
      console.error(`${server.name}, round ${round + 1}: ${rounds[round].micros.toFixed(0)} µs a chunk`);
    }
  }
  const rows = [];
  for (const { server, rounds } of entrants) {
    await server.kill();
    const warm = rounds.slice(WARM_UP_ROUNDS);
    const delays = warm.flatMap((round) => round.delays);
    const sincePrompt = delays.map((delay) => delay.sincePrompt);
    const sinceProvider = delays.map((delay) => delay.sinceProvider());
    rows.push({
      Server: server.name,
      "CPU a chunk, µs": median(warm.map((round) => round.micros)),
      "In the third round, µs": rounds[2].micros,
      "Prompt to first token, p50 ms": median(sincePrompt),
      "p99 ms": quantile(sincePrompt, 0.99),
      "Provider to client, first chunk, p99 ms": quantile(
        sinceProvider.map((chunks) => chunks[0]),
        0.99,
      ),
      "Any chunk, p99 ms": quantile(sinceProvider.flat(), 0.99),
      "Frames a reply": median(delays.map((delay) => delay.frames)),
      Threads: Math.max(...warm.map((round) => round.threads)),
    });
  }
  assert.ok(provider.spanExports > 0, "Bridle exported no spans");
  printTable(`${STREAMS} streams of ${PIECES.length} chunks`, rows);
}

/**
 * @param {import("../lib/provider.mjs").Provider} provider
 * @param {import("../lib/server.mjs").Server} server
 */
async function oneRound(provider, server) {
  const clients = await openMany(server.url, STREAMS);
  const before = server.cpuMillis();
  let threads = 0;
  const delays = await streamToAll(provider, clients, () => {
    threads ||= server.threads();
  });
  const micros = ((server.cpuMillis() - before) * 1000) / (STREAMS * PIECES.length);
  for (const client of clients) client.close();
  return { delays, micros, threads };
}
