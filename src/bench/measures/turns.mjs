// A run of 20 turns with an instant model, and a tool that reads a small file.
import assert from "node:assert/strict";
import { Client } from "../lib/client.mjs";
import { median, printTable, quantile } from "../lib/figures.mjs";
import { bridle, peer } from "../lib/server.mjs";

const TURNS = 20;
const WARM_UP_RUNS = 1000;
const RUNS = 300;

/** @type {import("../run.mjs").Measure} */
export default async function measure(provider, { peers }) {
  provider.answer = (call) => {
    const { results } = call.read();
    if (results < TURNS - 1) return call.finishWithCall(`call_${results}`, "read_file", { path: "note.txt" });
    call.say(`${call.body.toString().split("A short note.").length - 1} reads`);
    call.finish();
  };
  const withTools = peers.filter((name) => name !== "relay").map((name) => peer(name, provider.url));
  const rows = [];
  for (const server of [bridle(provider.url), ...withTools]) {
    await server.start();
    const times = [];
    for (let run = 0; run < WARM_UP_RUNS + RUNS; run++) {
      const client = await Client.open(server.url);
      const started = performance.now();
      assert.equal((await client.ask("Read the note.")).text, `${TURNS - 1} reads`);
      times.push(performance.now() - started);
      client.close();
    }
    await server.kill();
    const warm = times.slice(WARM_UP_RUNS);
    rows.push({ Server: server.name, "Median, ms": median(warm), "p90, ms": quantile(warm, 0.9) });
  }
  printTable(`A run of ${TURNS} turns`, rows);
}
