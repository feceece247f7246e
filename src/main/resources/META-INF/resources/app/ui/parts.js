// Small templates that several views share.

import { html, nothing } from "lit";
import { pretty, words } from "../format.js";
import { icon, iconButton } from "./icons.js";

/** @import { ImageBlock, RunStop } from "../../bridle-events.js" */

/** The bar above a view. @param {unknown} title @param {{parent?: [string, string], actions?: unknown}} [more] */
export const topBar = (title, { parent, actions } = {}) =>
  html`<header class="top-bar">
    <span class="narrow-only">${iconButton("menu", "Open the sidebar", () => dispatchEvent(new Event("open-sidebar")))}</span>
    ${parent ? html`<a class="crumb" href=${parent[1]}>${parent[0]}</a>${icon("chevron")}` : nothing}
    <h1>${title}</h1>
    ${actions}
  </header>`;

/** @param {unknown} label @param {"good" | "bad" | "warn" | "busy" | "plain"} [tone] */
export const badge = (label, tone = "plain") => html`<span class="badge ${tone}">${label}</span>`;

/** How a run ended, or that it has not. @param {RunStop} [stop] */
export function stopBadge(stop) {
  if (!stop) return badge("running", "busy");
  if (stop === "final_answer") return badge("answered", "good");
  return badge(words(stop), stop === "error" ? "bad" : stop === "cancelled" ? "plain" : "warn");
}

/** Names and values; a name without a value is left out. @param {Record<string, unknown>} entries */
export const facts = (entries, style = "facts") =>
  html`<dl class=${style}>
    ${Object.entries(entries).map(([name, value]) =>
      value === undefined || value === "" ? nothing : html`<div><dt>${name}</dt><dd>${value}</dd></div>`,
    )}
  </dl>`;

/** Text or JSON, exactly as it is. It takes the focus so that the keyboard can scroll it. @param {unknown} value */
export const verbatim = (value) => html`<pre class="verbatim" tabindex="0">${pretty(value)}</pre>`;

/** @param {ImageBlock} block */
export const image = (block) =>
  html`<img class="attachment" alt="Attachment" src="data:${block.mediaType};base64,${block.data}" />`;

/** @param {ImageBlock[]} [blocks] */
export const images = (blocks) =>
  blocks?.length ? html`<div class="attachments">${blocks.map(image)}</div>` : nothing;

/** @param {string} label @param {string[]} headings @param {unknown} rows */
export const table = (label, headings, rows) =>
  html`<div class="table-frame" role="group" aria-label=${label} tabindex="0">
    <table>
      <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
      <tbody>${rows}</tbody>
    </table>
  </div>`;

/** @param {import("./icons.js").IconName} name @param {string} title @param {unknown} hint */
export const emptyState = (name, title, hint) =>
  html`<div class="empty">${icon(name)}<h2>${title}</h2><p>${hint}</p></div>`;

/**
 * One choice of a few, as a row of buttons.
 * @param {string} label @param {string[]} options @param {string} chosen @param {(option: string) => void} choose
 */
export const segments = (label, options, chosen, choose) =>
  html`<div class="segments" role="group" aria-label=${label}>
    ${options.map((option) => html`<button aria-pressed=${option === chosen} @click=${() => choose(option)}>${option}</button>`)}
  </div>`;
