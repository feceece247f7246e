// The time of a run of 20 turns, one run at a time.
import { Client } from "../lib/client.mjs";
import { median, printTable, quantile } from "../lib/figures.mjs";
import { peer } from "../lib/server.mjs";
import { answerTurn, durableServers, sample, TURNS, timeRuns } from "../lib/turns.mjs";

const JVM_WARM_UP = { count: 2000, seconds: 240 };
/** Python has no JIT compiler to warm. */
const PYTHON_WARM_UP = { seconds: 2 };
const ROUNDS = 15;
const ROUND = { seconds: 1 };

/** @type {import("../run.mjs").Measure} */
export default async function measure(provider, options) {
  provider.answer = answerTurn;
  /** @type {Awaited<ReturnType<typeof warm>>[]} */
  const entrants = [];
  for (const { database, own, other } of durableServers(provider.url, options)) {
    entrants.push(await warm(own, database, JVM_WARM_UP));
    if (other) entrants.push(await warm(other, database, PYTHON_WARM_UP));
  }
  for (const name of options.peers.filter((name) => name !== "relay")) {
    entrants.push(await warm(peer(name, provider.url), "none", JVM_WARM_UP));
  }
  // They take turns, so that a slow minute of the machine falls on all of them.
  for (let round = 0; round < ROUNDS; round++) {
    for (const { run, times } of entrants) times.push(...(await sample(ROUND, run)));
  }
  for (const { server } of entrants) await server.kill();

  const rows = entrants.map(({ server, database, warmUpRuns, times }) => {
    const own = entrants.find((entrant) => entrant.database === database && entrant.server.name === "Bridle");
    return {
      Server: server.name,
      Database: database,
      "Warm-up runs": warmUpRuns,
      Runs: times.length,
      "Median, ms": median(times),
      "p90, ms": quantile(times, 0.9),
      "Bridle's time over this": median((own ?? entrants[0]).times) / median(times),
    };
  });
  printTable(`A run of ${TURNS} turns`, rows);
}

/**
 * @param {import("../lib/server.mjs").Server} server
 * @param {string} database
 * @param {Parameters<typeof sample>[0]} warmUp
 */
async function warm(server, database, warmUp) {
  server.writeNotes(TURNS);
  await server.start();
  const run = async () => timeRuns([await Client.open(server.url)]);
  const warmUpRuns = (await sample(warmUp, run)).length;
  return { server, database, run, warmUpRuns, times: /** @type {number[]} */ ([]) };
}
