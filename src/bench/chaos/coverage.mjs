// How much of each kind of work there was, and how much of it the faults met.
import { isDeepStrictEqual } from "node:util";
import { eventsByType, index, MINUTE, takeovers } from "./evidence.mjs";

/** @typedef {{ from: number, to: number, cut: boolean }} Work */

/** After this long, another node starts a firing whose node has died. */
const FIRING_CLAIM_MILLIS = 10_000;

/** @param {import("./evidence.mjs").Evidence} evidence */
export function coverage(evidence) {
  const { users, runs, logs, attempts, kills } = evidence;
  const events = eventsByType(evidence);
  const results = index(events("tool_result"), (event) => event.callId);
  const eventsOf = index(Object.values(logs).flat(), (event) => event.runId);
  const attemptsAt = index(attempts, (attempt) => attempt.id);
  /** @type {(name: string, cut: (start: any, result: any) => boolean) => Work[]} */
  const calls = (name, cut) =>
    events("tool_start")
      .filter((start) => start.name === name)
      .flatMap((start) =>
        results(start.callId).map((result) => ({
          from: Date.parse(start.time),
          to: Date.parse(result.time),
          cut: cut(start, result),
        })),
      );
  /** @param {string} runId */
  const wasTakenOver = (runId) => takeovers(eventsOf(runId)).length > 0;
  /** @param {import("./evidence.mjs").Run} run */
  const ofRun = (run) => ({ from: Date.parse(run.startedAt), to: Date.parse(run.endedAt), cut: wasTakenOver(run.id) });
  /** @type {Record<string, Work[]>} */
  const kinds = {
    Runs: runs.map(ofRun),
    Commands: calls("bash", (start, result) => takeovers([start, result]).length > 0),
    "Client calls": calls("look_up", (start) => wasTakenOver(start.runId)),
    "Sub-agents": runs.filter((run) => run.parentRunId).map(ofRun),
    "Webhook deliveries": attempts
      .filter((attempt) => attempt === attemptsAt(attempt.id)[0])
      .map(({ id, from, to }) => ({ from, to, cut: attemptsAt(id).filter(({ taken }) => taken).length > 1 })),
    "Scheduled runs": runs
      .filter((run) => run.metadata.schedule)
      .map(ofRun)
      .map(({ from, to, cut }) => ({
        from: from - (from % MINUTE),
        to,
        cut: cut || from % MINUTE >= FIRING_CLAIM_MILLIS,
      })),
    Undos: users.flatMap(({ undos }) => undos).filter(({ before, changed }) => !isDeepStrictEqual(before, changed)),
  };
  return Object.entries(kinds).map(([Work, all]) => ({
    Work,
    Count: all.length,
    "In flight at a kill": all.filter(({ from, to }) => kills.some((at) => from <= at && at <= to)).length,
    "Taken over or sent again": all.filter(({ cut }) => cut).length,
  }));
}
