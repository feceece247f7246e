// Runs of 20 turns a second, with 100 at once, among the servers that store every step.
import { openMany } from "../lib/client.mjs";
import { median, printTable } from "../lib/figures.mjs";
import { answerTurn, durableServers, sample, TURNS, timeRuns } from "../lib/turns.mjs";

const AT_ONCE = Number(process.env.BENCH_RUNS ?? 100);
const JVM_WARM_UP = { seconds: 40 };
/** Python has no JIT compiler to warm, and only its first run is slow. */
const PYTHON_WARM_UP = { seconds: 1 };
/** A whole round would keep a slow server busy long after the warm-up's time. */
const WARM_UP_AT_ONCE = 4;
const TIMED = { seconds: 5 };

/** @type {import("../run.mjs").Measure} */
export default async function measure(provider, options) {
  provider.answer = answerTurn;
  /** @type {Record<string, string | number>[]} */
  const rows = [];

  /**
   * Adds the server's row, and gives its runs a second.
   * @param {import("../lib/server.mjs").Server} server
   * @param {string} database
   * @param {Parameters<typeof sample>[0]} warmUp
   * @param {number} [bridleRate]
   */
  async function rate(server, database, warmUp, bridleRate) {
    server.writeNotes(TURNS);
    await server.start();
    await sample(warmUp, async () => timeRuns(await openMany(server.url, WARM_UP_AT_ONCE)));
    const rounds = await sample(TIMED, async () => timeRuns(await openMany(server.url, AT_ONCE)));
    await server.kill();
    const perSecond = (AT_ONCE * 1000) / median(rounds);
    rows.push({
      Server: server.name,
      Database: database,
      Rounds: rounds.length,
      "Runs a second": perSecond,
      "Bridle's rate over this": bridleRate ? bridleRate / perSecond : "",
    });
    return perSecond;
  }

  for (const { database, own, other } of durableServers(provider.url, options)) {
    const perSecond = await rate(own, database, JVM_WARM_UP);
    if (other) await rate(other, database, PYTHON_WARM_UP, perSecond);
  }
  printTable(`Runs of ${TURNS} turns, ${AT_ONCE} at once`, rows);
}
