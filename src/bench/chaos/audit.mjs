// Holds what users saw, and what tools did, against the stored logs.
import { isDeepStrictEqual } from "node:util";

/** @typedef {import("../lib/client.mjs").Event} Event */

/**
 * @param {string} url
 * @param {string} id
 */
export async function storedEvents(url, id) {
  /** @type {Event[]} */
  const events = [];
  for (;;) {
    const response = await fetch(`${url}/v1/sessions/${id}/events?after=${events.at(-1)?.seq ?? 0}`);
    const page = /** @type {{ events: Event[] }} */ (await response.json()).events;
    if (!page.length) return events;
    events.push(...page);
  }
}

/**
 * Counts each kind of broken promise.
 * @param {{ seen: Event[], stored: Event[], asked: number }[]} sessions
 * @param {string[]} effects the id of each call, once for each time that it ran
 */
export function violations(sessions, effects) {
  const all = sessions.flatMap(({ stored }) => stored);
  /** @param {string} type */
  const callIds = (type) => all.filter((event) => event.type === type).map((event) => event.callId);
  const started = new Set(callIds("tool_start"));
  const results = callIds("tool_result");
  const calls = all.flatMap((event) => (event.type === "assistant_message" ? event.content : []));
  /** @param {Event[]} events */
  const misplaced = (events) => events.filter((event, index) => event.seq !== index + 1);
  return {
    "Seen events lost or changed": sessions.flatMap(({ seen, stored }) =>
      seen.filter((event) => !isDeepStrictEqual(event, stored[Number(event.seq) - 1])),
    ).length,
    "Gaps or repeats in seq": sessions.flatMap(({ seen, stored }) => [...misplaced(seen), ...misplaced(stored)]).length,
    "Tools run twice": effects.length - new Set(effects).size,
    "Tools run with no stored start": effects.filter((id) => !started.has(id)).length,
    "Successful calls with no effect": all.filter(
      (event) => event.type === "tool_result" && !event.isError && !effects.includes(event.callId),
    ).length,
    "Calls without exactly one result": calls.filter(
      (block) => block.type === "tool_call" && results.filter((id) => id === block.id).length !== 1,
    ).length,
    "Sessions with a prompt not run exactly once": sessions.filter(
      ({ stored, asked }) => stored.filter((event) => event.type === "user_message").length !== asked,
    ).length,
  };
}
