// Holds the evidence against each promise. An audit gives, for each way to break one, the things that did.
import { isDeepStrictEqual } from "node:util";
import { eventsByType, index, MINUTE, takeovers } from "./evidence.mjs";

/** @typedef {(evidence: import("./evidence.mjs").Evidence) => Record<string, unknown[]>} Audit */

/** A lease, a second one if the next node is killed too, and a pause. */
const TAKEOVER_SECONDS = 35;

/** @type {Audit} */
export function violations(evidence) {
  const audits = [sessions, tools, subagents, webhooks, schedules, undos];
  return Object.assign({}, ...audits.map((audit) => audit(evidence)));
}

/** @type {Audit} */
function sessions({ users, logs, runs, refusals }) {
  return {
    "Seen events lost or changed": users.flatMap(({ id, seen }) =>
      seen.filter((event) => !isDeepStrictEqual(event, logs[id][Number(event.seq) - 1])),
    ),
    "Gaps or repeats in seq": [...users.map(({ seen }) => seen), ...Object.values(logs)].flatMap((events) =>
      events.filter((event, n) => event.seq !== n + 1),
    ),
    "Sessions with a prompt not run exactly once": users
      .filter(({ id, asked }) => logs[id].filter((event) => event.type === "user_message").length !== asked)
      .map(({ id }) => id),
    "Users left waiting": users.filter(({ done }) => !done).map(({ id, seen }) => [id, seen.at(-1)]),
    "Runs that failed, except for the database's restart": runs.filter(
      (run) => run.error && run.error.code !== "STORE_UNAVAILABLE",
    ),
    "Requests wrongly refused": refusals,
    [`Takeovers slower than ${TAKEOVER_SECONDS} s`]: Object.values(logs)
      .flatMap(takeovers)
      .filter((seconds) => seconds > TAKEOVER_SECONDS),
  };
}

/** @type {Audit} */
function tools(evidence) {
  const events = eventsByType(evidence);
  const starts = index(events("tool_start"), (event) => event.callId);
  const results = index(events("tool_result"), (event) => event.callId);
  const effects = index(evidence.effects, (id) => id);
  return {
    "Tools run twice": evidence.effects.filter((id) => effects(id).length > 1),
    "Tools run with no stored start": evidence.effects.filter((id) => !starts(id).length),
    "Successful calls with no effect": events("tool_start").filter(
      ({ callId, input }) =>
        input.command?.includes("effects.txt") && results(callId)[0]?.isError === false && !effects(callId).length,
    ),
    "Calls without exactly one result": events("assistant_message")
      .flatMap((event) => event.content)
      .filter((block) => block.type === "tool_call" && results(block.id).length !== 1),
    "Client calls without the client's result": events("tool_waiting").filter(
      ({ kind, callId }) => kind === "client" && results(callId)[0]?.content !== `found ${callId}`,
    ),
  };
}

/** @type {Audit} */
function subagents(evidence) {
  const events = eventsByType(evidence);
  const calls = events("tool_waiting").filter((event) => event.kind === "agent");
  const results = index(events("tool_result"), (event) => event.callId);
  const children = evidence.runs.filter((run) => run.parentRunId);
  const childrenWith = index(children, (run) => run.request);
  const callsTo = index(calls, (call) => call.sessionId);
  return {
    "Delegations without exactly one sub-agent": [
      ...calls.filter((call) => childrenWith(call.input.task).length !== 1),
      ...children.filter((run) => callsTo(run.sessionId).length !== 1),
    ],
    "Sub-agents' answers that did not reach the parent": calls.filter(({ callId, input }) =>
      childrenWith(input.task).some(
        (run) => run.stopReason === "final_answer" && results(callId)[0]?.content !== run.text,
      ),
    ),
  };
}

/** @type {Audit} */
function webhooks(evidence) {
  const events = eventsByType(evidence);
  const attempts = evidence.attempts.map((attempt) => {
    const { type, data } = JSON.parse(attempt.body);
    return { ...attempt, about: type === "run.ended" ? data.id : data.waitingFor[0]?.callId };
  });
  const about = index(attempts, (attempt) => attempt.about);
  const withId = index(attempts, (attempt) => attempt.id);
  // An approval can be given before its run has stopped, and then nothing is due.
  const due = [
    ...events("run_end").map((event) => event.runId),
    ...events("tool_waiting").flatMap((event) => (event.kind === "client" ? [event.callId] : [])),
  ];
  return {
    "Webhooks never delivered": due.filter((key) => !about(key).some((attempt) => attempt.taken)),
    "Webhooks repeated with another id or body": attempts.filter(
      (attempt) => attempt.id !== about(attempt.about)[0].id || attempt.body !== withId(attempt.id)[0].body,
    ),
  };
}

/** @type {Audit} */
function schedules({ runs, dueTimes }) {
  const runsOf = index(runs, (run) => run.metadata.schedule);
  const firings = dueTimes.map(({ schedule, at }) => ({
    schedule,
    at,
    runs: runsOf(schedule).filter((run) => Math.floor(Date.parse(run.startedAt) / MINUTE) === at / MINUTE).length,
    maySkip: runsOf(schedule).some((run) => Date.parse(run.startedAt) < at && at < Date.parse(run.endedAt)),
  }));
  return {
    "Due times that fired twice": firings.filter((firing) => firing.runs > 1),
    "Due times that were lost": firings.filter((firing) => !firing.runs && !firing.maySkip),
    "Scheduled runs that never ended": runs.filter((run) => run.metadata.schedule && !run.endedAt),
  };
}

/** @type {Audit} */
function undos({ users, logs }) {
  return {
    "Undos that did not put every file back": users.flatMap((user) =>
      user.undos.filter(({ before, after }) => !isDeepStrictEqual(before, after)),
    ),
    "Sessions not told of each undo exactly once": users
      .filter(
        (user) =>
          logs[user.id].filter((event) => event.topic === "undo").length !==
          user.undos.filter(({ before, changed }) => !isDeepStrictEqual(before, changed)).length,
      )
      .map(({ id }) => id),
  };
}
