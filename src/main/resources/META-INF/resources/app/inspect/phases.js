// A run's phases, from the times of its stored events.

import { words } from "../format.js";

/** @import { Stored } from "../../bridle-events.js" */

/**
 * @typedef {object} Phase
 * @property {string} key
 * @property {"context" | "model" | "approval" | "tool" | "compaction" | "end"} kind
 * @property {string} name
 * @property {string} subject
 * @property {number} start in milliseconds since the run began
 * @property {number} end
 * @property {boolean} failed
 * @property {Stored} event what ended the phase or, while it goes on, what began it
 */

/** @param {Stored[]} events one run's, in order @param {number} now where unfinished phases end */
export function phasesOf(events, now) {
  /** @type {Map<string, Phase>} */
  const phases = new Map();
  const origin = Date.parse(events[0].time);
  // Nothing is stored when a model call begins: it begins when the step before it ends.
  let stepEnd = 0;
  for (const event of events) {
    const time = Date.parse(event.time) - origin;
    /** @param {Phase["kind"]} kind @param {string} name @param {Partial<Phase>} [more] */
    const put = (kind, name, { key = `${event.seq}`, ...more } = {}) => {
      const start = phases.get(key)?.start ?? more.start ?? stepEnd;
      phases.set(key, { key, kind, name, subject: "", end: time, failed: false, event, ...more, start });
    };
    switch (event.type) {
      case "context_built":
        put("context", "Context");
        break;
      case "assistant_message":
      case "model_retry":
        put("model", "Model", { subject: event.model, failed: Boolean(event.error) });
        break;
      case "permission_decision": {
        const key = `approval ${event.callId}`;
        const end = event.decision === "ask" ? now - origin : time;
        if (event.decision === "ask" || phases.has(key))
          put("approval", "Approval", { key, subject: event.name, start: time, end });
        break;
      }
      case "tool_start":
        put("tool", "Tool", { key: `tool ${event.callId}`, subject: event.name, start: time, end: now - origin });
        break;
      case "tool_result": {
        put("tool", "Tool", { key: `tool ${event.callId}`, subject: event.name, start: time, failed: event.isError });
        // A run that is stopped while it waits gives the call a result and no second decision.
        const approval = phases.get(`approval ${event.callId}`);
        if (approval) approval.end = Math.min(approval.end, time);
        break;
      }
      case "compaction":
        put("compaction", "Compaction");
        break;
      case "run_end":
        put("end", "End", { subject: words(event.stopReason), start: time, failed: event.stopReason === "error" });
        break;
      case "user_message":
        break;
      default:
        continue;
    }
    stepEnd = time;
  }
  return [...phases.values()];
}

/**
 * The events of one type. @template {Stored["type"]} T
 * @param {Stored[]} events @param {T} type
 */
export const ofType = (events, type) => /** @type {Stored<T>[]} */ (events.filter((event) => event.type === type));
