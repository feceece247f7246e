// What surrounds the composer: the queue, the pickers and the status line.

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { compact, counted, money, percent } from "../format.js";
import { icon, iconButton } from "../ui/icons.js";
import { fieldValue } from "../ui/view.js";

/** @import { Info } from "../api.js" */
/** @import { Stored } from "../../bridle-events.js" */
/** @import { Transcript } from "./transcript.js" */

/** @param {Stored<"prompt_queued" | "steer_queued">[]} messages @param {(id: string) => unknown} withdraw */
export function queue(messages, withdraw) {
  if (messages.length === 0) return nothing;
  return html`<ul class="queue" aria-label="Queued messages">
    ${messages.map(({ type, id, text }) => {
      const steers = type === "steer_queued";
      return html`<li>
        ${icon(steers ? "steer" : "clock")}<strong>${steers ? "Steering" : "Queued"}</strong><span>${text || "An image"}</span>
        ${iconButton("close", "Remove from the queue", () => withdraw(id))}
      </li>`;
    })}
  </ul>`;
}

/**
 * A session keeps its agent, so that picker is only there before the first message.
 * @param {Info} info
 * @param {{agent?: string, model?: string, id?: string}} session
 * @param {(change: {agent?: string, model?: string}) => unknown} choose
 */
export function pickers(info, { id, agent = "default", model = "" }, choose) {
  const models = [...new Set([model, ...(id ? [] : [""]), ...info.models])];
  return html`${picker("Agent", id ? [agent] : info.agents, agent, (agent) => choose({ agent }))}
  ${picker("Model", models, model, (model) => choose({ model: model || undefined }))}`;
}

/** @param {string} label @param {string[]} options @param {string} chosen @param {(option: string) => unknown} choose */
const picker = (label, options, chosen, choose) =>
  html`<label class="picker">
    <span>${label}</span>
    <select ?disabled=${options.length < 2} @change=${(/** @type {Event} */ event) => choose(fieldValue(event))}>
      ${options.map((option) => html`<option value=${option} .selected=${live(option === chosen)}>${option || "agent's own"}</option>`)}
    </select>
  </label>`;

/** @param {Info} info @param {Transcript} transcript */
export function statusLine(info, { tokens, cost, contextTokens, windowTokens }) {
  const fill = `${compact(contextTokens)} of ${counted(windowTokens, "token")}`;
  const context = html`<span title=${fill}>
    <meter aria-label="Context used" value=${contextTokens} max=${windowTokens} high=${windowTokens * 0.75} optimum="0"></meter>
    ${percent(contextTokens / windowTokens)} of context
  </span>`;
  return html`<div class="status-line">
    <span class=${info.sandbox.active ? "" : "warn"} title=${info.sandbox.detail}>
      ${icon("shield")}${info.sandbox.active ? "Sandboxed" : "No sandbox"}
    </span>
    ${tokens ? html`<span>${counted(tokens, "token")}${cost === undefined ? "" : ` · ${money(cost)}`}</span>` : nothing}
    ${contextTokens && windowTokens ? context : nothing}
  </div>`;
}
