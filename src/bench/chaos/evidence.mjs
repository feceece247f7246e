// What the nodes have stored, beside what users, tools and the webhook's receiver saw.

/** @typedef {import("../lib/client.mjs").Event} Event */
/** @typedef {import("./cluster.mjs").Cluster} Cluster */
/** @typedef {Record<string, any>} Run */
/**
 * @typedef {object} Evidence
 * @property {Pick<import("./user.mjs").User, "id" | "seen" | "asked" | "undos" | "done">[]} users
 * @property {Run[]} runs
 * @property {Record<string, Event[]>} logs by session
 * @property {string[]} effects the id of each call, once for each time that it ran
 * @property {import("../lib/receiver.mjs").Attempt[]} attempts
 * @property {{ schedule: string, at: number }[]} dueTimes
 * @property {string[]} refusals
 * @property {number[]} kills their times
 */

export const MINUTE = 60_000;

/** @param {Cluster} cluster */
export async function storedRuns(cluster) {
  /** @type {Run[]} */
  const runs = [];
  for (let query = ""; ; ) {
    const page = await cluster.insist("GET", `/v1/runs?limit=200${query}`);
    runs.push(...page.runs);
    if (!page.next) return [...new Map(runs.map((run) => [run.id, run])).values()];
    query = `&cursor=${encodeURIComponent(page.next)}`;
  }
}

/**
 * @param {Cluster} cluster
 * @param {string[]} sessionIds
 */
export async function storedLogs(cluster, sessionIds) {
  /** @type {Record<string, Event[]>} */
  const logs = {};
  for (const id of new Set(sessionIds)) {
    logs[id] = [];
    for (;;) {
      const { events } = await cluster.insist("GET", `/v1/sessions/${id}/events?after=${logs[id].at(-1)?.seq ?? 0}`);
      if (!events.length) break;
      logs[id].push(...events);
    }
  }
  return logs;
}

/**
 * Gives a function that finds the items with a key.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} keyOf
 * @returns {(key: unknown) => T[]}
 */
export function index(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return (key) => groups.get(key) ?? [];
}

/** @param {Evidence} evidence */
export function eventsByType({ logs }) {
  return index(Object.values(logs).flat(), (event) => event.type);
}

/**
 * The seconds between each event that a recovery stored and the event before it.
 * @param {Event[]} log
 */
export function takeovers(log) {
  return log.flatMap((event, n) =>
    event.error?.code === "RUN_INTERRUPTED" || (event.isError && event.content.includes("effect is unknown"))
      ? [(Date.parse(event.time) - Date.parse(log[n - 1].time)) / 1000]
      : [],
  );
}
