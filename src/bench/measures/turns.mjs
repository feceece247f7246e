// The time of a run of 20 turns, one run at a time.
import { Client } from "../lib/client.mjs";
import { median, printTable, quantile } from "../lib/figures.mjs";
import { peer } from "../lib/server.mjs";
import { answerTurn, durableServers, sample, TURNS, timeRuns } from "../lib/turns.mjs";

const JVM_WARM_UP = { count: 2000, seconds: 100 };
/** Python has no JIT compiler to warm. */
const PYTHON_WARM_UP = { seconds: 2 };
const TIMED = { count: 300, seconds: 10 };

/** @type {import("../run.mjs").Measure} */
export default async function measure(provider, options) {
  provider.answer = answerTurn;
  /** @type {Record<string, string | number>[]} */
  const rows = [];

  /**
   * Adds the server's row, and gives its median.
   * @param {import("../lib/server.mjs").Server} server
   * @param {string} database
   * @param {Parameters<typeof sample>[0]} warmUp
   * @param {number} [bridleMillis]
   */
  async function time(server, database, warmUp, bridleMillis) {
    server.writeNotes(TURNS);
    await server.start();
    const run = async () => timeRuns([await Client.open(server.url)]);
    const warming = await sample(warmUp, run);
    const times = await sample(TIMED, run);
    await server.kill();
    rows.push({
      Server: server.name,
      Database: database,
      "Warm-up runs": warming.length,
      Runs: times.length,
      "Median, ms": median(times),
      "p90, ms": quantile(times, 0.9),
      "Bridle's time over this": bridleMillis ? bridleMillis / median(times) : "",
    });
    return median(times);
  }

  let onSqlite;
  for (const { database, own, other } of durableServers(provider.url, options)) {
    const millis = await time(own, database, JVM_WARM_UP);
    onSqlite ??= millis;
    if (other) await time(other, database, PYTHON_WARM_UP, millis);
  }
  for (const name of options.peers.filter((name) => name !== "relay")) {
    await time(peer(name, provider.url), "none", JVM_WARM_UP, onSqlite);
  }
  printTable(`A run of ${TURNS} turns`, rows);
}
