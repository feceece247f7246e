// A call's arguments as a person checks them: a command as a command, an edit as a diff.

import { html, nothing } from "lit";
import { pretty } from "../format.js";
import { facts, verbatim } from "../ui/parts.js";
import { diff } from "./diff.js";

/** Characters that would hide or reorder part of what the user is asked to allow. */
const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}]/gu;
const SIGNS = { same: " ", added: "+", removed: "-" };
const SUBJECT_CHARS = 300;

/** @param {string} text */
export const revealed = (text) =>
  text.replace(INVISIBLE, (hidden) =>
    hidden === "\r" ? "␍" : `‹U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`,
  );

/** The one argument that says most about a call. @param {any} input */
export function subjectOf(input) {
  const likely = [input?.command, input?.pattern, input?.path, ...Object.values(input ?? {})];
  return revealed(likely.find((value) => typeof value === "string")?.slice(0, SUBJECT_CHARS) ?? "");
}

/** Arguments that are still arriving, if closing their last string makes JSON of them. @param {string} partial */
export function inputSoFar(partial) {
  for (const ending of ["", "}", '"}']) {
    try {
      return JSON.parse(partial + ending);
    } catch {
      // The cut is in a key, an escape or a nested value. A later piece will end somewhere better.
    }
  }
}

/** Every argument is shown, whatever the tool. @param {string} name @param {any} input */
export function toolInput(name, input) {
  const { command, path, oldText, newText, content } = input ?? {};
  const hasText = (/** @type {unknown[]} */ ...values) => values.every((value) => typeof value === "string");
  if (name === "bash" && hasText(command)) {
    return html`<pre class="verbatim command" tabindex="0">${revealed(command)}</pre>${others(input, "command")}`;
  }
  if (name === "edit_file" && hasText(path, oldText, newText)) {
    return html`${fileChange(path, oldText, newText)}${others(input, "path", "oldText", "newText")}`;
  }
  if (name === "write_file" && hasText(path, content)) {
    return html`${fileChange(path, undefined, content.replace(/\n$/, ""))}${others(input, "path", "content")}`;
  }
  return verbatim(revealed(pretty(input)));
}

/** @param {object} input @param {string[]} shown */
function others(input, ...shown) {
  const rest = Object.entries(input).filter(([key]) => !shown.includes(key));
  return rest.length ? facts(Object.fromEntries(rest.map(([key, value]) => [key, revealed(pretty(value))]))) : nothing;
}

/** @param {string} path @param {string | undefined} before unknown for a whole file @param {string} after */
function fileChange(path, before, after) {
  const lines = diff(revealed(before ?? ""), revealed(after));
  const count = (/** @type {string} */ change) => lines.filter((line) => line.change === change).length;
  const counts = html`<span class="good">+${count("added")}</span> <span class="bad">−${count("removed")}</span>`;
  return html`<div class="code-block">
    <div class="code-head">
      <span>${revealed(path)}</span>
      <span>${before === undefined ? "whole file" : counts}</span>
    </div>
    <div class="diff" tabindex="0" role="group" aria-label="Changes">
      ${lines.map(({ change, text }) => html`<div class=${change}><span>${SIGNS[change]}</span><span>${text}</span></div>`)}
    </div>
  </div>`;
}
