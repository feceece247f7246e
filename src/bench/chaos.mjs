// Three nodes under load are killed and paused, and their database is restarted. See docs/durability.md.
import { exec } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import { violations } from "./chaos/audit.mjs";
import { Cluster } from "./chaos/cluster.mjs";
import { coverage } from "./chaos/coverage.mjs";
import { MINUTE, storedLogs, storedRuns, takeovers } from "./chaos/evidence.mjs";
import { AGENTS, HABITS, moments, STEPS, User } from "./chaos/user.mjs";
import { printTable, quantile } from "./lib/figures.mjs";
import { Provider } from "./lib/provider.mjs";
import { receiveWebhooks } from "./lib/receiver.mjs";
import { script, scriptedModel } from "./lib/script.mjs";

/** @typedef {import("./lib/server.mjs").Server} Server */

const USERS_A_HABIT = 3;
const SCHEDULES = Array.from({ length: 10 }, (_, n) => `clock${n}`);
const AIM_AT_UNDO_EVERY = 4;
const UNDO_MILLIS = 30;
const PATIENCE_MILLIS = 60_000;

const { values } = parseArgs({
  options: {
    "database-url": { type: "string" },
    "restart-database": { type: "string" },
    executable: { type: "string" },
    kills: { type: "string", default: "200" },
    "pause-every": { type: "string", default: "20" },
    seed: { type: "string", default: "1" },
  },
});
const { "database-url": databaseUrl, "restart-database": restartDatabase } = values;
if (!databaseUrl || !restartDatabase) {
  console.error("Give --database-url JDBC_URL, of an empty database, and --restart-database COMMAND");
  process.exit(2);
}

const provider = await new Provider().listen();
const receiver = await receiveWebhooks();
/** @type {Record<string, string | number>} */
const settings = {
  ...AGENTS,
  ...receiver.settings,
  "bridle.database.url": databaseUrl,
  // At this rate of kills, some runs lose their node more than five times.
  "bridle.limits.max-recoveries": 100,
};
for (const name of SCHEDULES) {
  settings[`bridle.schedules.${name}.cron`] = "* * * * *";
  settings[`bridle.schedules.${name}.prompt`] = script("scheduled");
}
const cluster = new Cluster(provider.url, settings, values.seed, values.executable);

const model = scriptedModel(STEPS, ["One ", "more ", "step ", "to ", "take. "], 100);
let firedIn = 0;
provider.answer = (call) => {
  const minute = Math.floor(Date.now() / MINUTE);
  // When a minute's first scheduled run calls the model, its node is still firing the other schedules.
  if (minute > firedIn && call.body.includes(script("scheduled"))) {
    firedIn = minute;
    moments.emit("firing", cluster.nodes[Number(call.path.split("/")[1])]);
  }
  return model(call);
};

for (const node of cluster.nodes) await node.start();
const began = Date.now();
/** @type {User[]} */
const users = [];
let stopping = false;
/** @param {import("./chaos/user.mjs").Habit} habit */
async function keepBusy(habit) {
  while (!stopping) {
    const user = new User(cluster, (await cluster.insist("POST", "/v1/sessions", habit.session)).id, habit);
    users.push(user);
    await user.work(() => stopping);
  }
}
const working = Promise.all(Array(USERS_A_HABIT).fill(HABITS).flat().map(keepBusy));

/**
 * Waits for one to three seconds. A firing and an undo are too short to be met by chance, so some kills aim at them.
 * @param {number} kill
 * @returns {Promise<Server>}
 */
function nextVictim(kill) {
  const aims = kill % AIM_AT_UNDO_EVERY === 0;
  return new Promise((resolve) => {
    moments.removeAllListeners().once("firing", resolve);
    if (aims) moments.once("undo", (node) => setTimeout(resolve, cluster.chance(`undo ${kill}`) * UNDO_MILLIS, node));
    setTimeout(resolve, aims ? 3000 : 1000 + cluster.chance(`gap ${kill}`) * 2000, cluster.pick(`kill ${kill}`));
  });
}

/** @type {number[]} */
const kills = [];
const total = Number(values.kills);
let pauses = 0;
for (let kill = 1; kill <= total; kill++) {
  const victim = await nextVictim(kill);
  kills.push(Date.now());
  await victim.kill();
  await victim.start();
  if (kill % Number(values["pause-every"]) === 0) {
    // Most are longer than a lease, so that the node wakes up to find its runs taken.
    const node = cluster.pick(`pause ${++pauses}`);
    await sleep(1000);
    node.signal("SIGSTOP");
    await sleep(6000 + cluster.chance(`length ${pauses}`) * 7000);
    node.signal("SIGCONT");
  }
  if (kill === Math.ceil(total / 2)) await promisify(exec)(restartDatabase);
  if (kill % 10 === 0) console.error(`kill ${kill} of ${total}, after ${Math.round((Date.now() - began) / 1000)} s`);
}
stopping = true;
const ended = Date.now();
await Promise.race([working, sleep(PATIENCE_MILLIS)]);

/** @type {import("./chaos/evidence.mjs").Evidence["dueTimes"]} */
const dueTimes = [];
for (let at = Math.ceil(began / MINUTE) * MINUTE; at < ended; at += MINUTE) {
  dueTimes.push(...SCHEDULES.map((schedule) => ({ schedule, at })));
}

async function gather() {
  const runs = await storedRuns(cluster);
  const logs = await storedLogs(cluster, [...users.map(({ id }) => id), ...runs.map((run) => run.sessionId)]);
  const effects = fs.readFileSync(path.join(cluster.workspace, "effects.txt"), "utf8").trim().split("\n");
  return { users, runs, logs, effects, attempts: receiver.attempts, dueTimes, refusals: cluster.refusals, kills };
}

// Deliveries and firings that the last kills cut off are still to come.
let evidence = await gather();
const deadline = Date.now() + PATIENCE_MILLIS;
while (Date.now() < deadline && Object.values(violations(evidence)).flat().length) {
  await sleep(5000);
  evidence = await gather();
}

const broken = Object.entries(violations(evidence));
for (const [name, cases] of broken) {
  for (const found of cases.slice(0, 5)) console.error(`${name}: ${JSON.stringify(found)}`);
}
const seconds = Object.values(evidence.logs).flatMap(takeovers);
const errors = cluster.loggedErrors();
const figures = {
  "Kills, pauses, database restarts": `${kills.length}, ${pauses}, 1`,
  Minutes: (ended - began) / MINUTE,
  "Stored events": Object.values(evidence.logs).flat().length,
  "Runs that ended with STORE_UNAVAILABLE": evidence.runs.filter((run) => run.error?.code === "STORE_UNAVAILABLE")
    .length,
  "From a run's last event until its takeover, median s": quantile(seconds, 0.5),
  "The same, 99th percentile": quantile(seconds, 0.99),
  "The same, longest": quantile(seconds, 1),
  "Errors that nodes logged": errors.length,
  ...Object.fromEntries(broken.map(([name, cases]) => [name, cases.length])),
};
printTable("Work", coverage(evidence));
printTable(
  "Chaos",
  Object.entries(figures).map(([Measure, Result]) => ({ Measure, Result })),
);
if (errors.length) {
  printTable(
    "Logged errors",
    [...new Set(errors)].map((line) => ({ Error: line, Count: errors.filter((other) => other === line).length })),
  );
}
process.exit(broken.some(([, cases]) => cases.length) ? 1 : 0);
