// A model that takes the steps that its prompt names, one tool call each, and then answers with the prompt's tag.
import { randomUUID } from "node:crypto";

/** @typedef {(callId: string) => [tool: string, input: object]} Step */

const SCRIPT = /\[(\w+):([\w ]*)\]/g;

/** A client tool, for a new session's `tools`. */
export const LOOK_UP = { name: "look_up", description: "Looks up a key.", inputSchema: { type: "object" } };

/**
 * @param {string} tag
 * @param {string[]} steps
 */
export function script(tag, ...steps) {
  return `[${tag}: ${steps.join(" ")}]`;
}

/**
 * @param {Record<string, Step>} steps
 * @param {string[]} pieces what it says in each turn
 * @param {number} gapMillis
 */
export function scriptedModel(steps, pieces, gapMillis) {
  return async (/** @type {import("./provider.mjs").Call} */ call) => {
    /** @type {import("./provider.mjs").Message[]} */
    const messages = JSON.parse(call.body.toString()).messages;
    // Bridle's notices are user messages too, and one about an undo quotes an earlier prompt.
    const scripts = messages.map(({ role, content }) =>
      role === "user" ? [...JSON.stringify(content).matchAll(SCRIPT)].at(-1) : undefined,
    );
    const asked = scripts.findLastIndex(Boolean);
    const [, tag, names] = scripts[asked] ?? [];
    const step = names.trim().split(" ")[messages.slice(asked).filter(({ role }) => role === "tool").length];
    if (!(await call.sayPaced(step ? pieces : [...pieces, tag], gapMillis))) return;
    const id = `call_${randomUUID().replaceAll("-", "")}`;
    if (step) call.finishWithCall(id, ...steps[step](id));
    else call.finish();
  };
}
