// Time until ready, and resident memory when idle after one run, on the JVM and as a native executable.
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../lib/client.mjs";
import { median, printTable } from "../lib/figures.mjs";
import { bridle } from "../lib/server.mjs";

const STARTS = 5;
const IDLE_MILLIS = 30_000;

/** @type {import("../run.mjs").Measure} */
export default async function measure(provider, { executable }) {
  provider.answer = (call) => {
    call.say("Hello.");
    call.finish();
  };
  const rows = [];
  for (const server of [bridle(provider.url), bridle(provider.url, {}, executable)]) {
    // The first start creates the database.
    await server.start();
    const times = [];
    for (let start = 0; start < STARTS; start++) {
      await server.kill();
      times.push(await server.start());
    }
    const client = await Client.open(server.url);
    await client.ask("Hello.");
    client.close();
    await sleep(IDLE_MILLIS);
    rows.push({ Server: server.name, "Ready, ms": median(times), "Resident, MB": server.residentMegabytes() });
    await server.kill();
  }
  printTable("Start", rows);
}
