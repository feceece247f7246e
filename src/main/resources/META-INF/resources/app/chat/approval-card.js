import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { moment } from "../format.js";
import { attempt } from "../ui/feedback.js";
import { icon } from "../ui/icons.js";
import { submitted, View } from "../ui/view.js";
import { revealed, toolInput } from "./tool-input.js";

/** @typedef {Parameters<import("../../bridle-client.js").Connection["approve"]>[1]} Answer */

const QUESTIONS = new Map([
  ["bash", "Run this command?"],
  ["edit_file", "Make this edit?"],
  ["write_file", "Write this file?"],
  ["remember", "Remember this for later chats?"],
]);

/** A call that waits for the user. It never takes the focus, so that a key meant for the message cannot allow it. */
class ApprovalCard extends View {
  /** @type {import("../../bridle-events.js").Stored<"permission_decision"> | undefined} */
  ask;
  /** @type {((answer: Answer) => Promise<unknown>) | undefined} */
  answer;
  #denying = false;
  #sending = false;

  render() {
    if (!this.ask) return nothing;
    const { name, input, reason, expiresAt } = this.ask;
    return html`<div class="approval" role="group" aria-label="Approval of ${name}">
      <h2>${icon("shield")}${QUESTIONS.get(name) ?? "Call this tool?"}<code>${name}</code></h2>
      ${guard([input], () => toolInput(name, input))}
      <fieldset ?disabled=${this.#sending}>${this.#denying ? this.#denial() : this.#choices(this.ask.grants)}</fieldset>
      <p class="note">${this.#scope(this.ask)}${explained(reason)}${expiresAt ? ` Denied if unanswered by ${moment(expiresAt)}.` : ""}</p>
    </div>`;
  }

  /** @param {string[]} grants */
  #choices(grants = []) {
    const always = html`<button class="button" @click=${() => this.#send({ decision: "allow", always: true })}>Always allow</button>`;
    return html`<div class="actions">
        <button class="button primary" @click=${() => this.#send({ decision: "allow" })}>Allow</button>
        ${grants.length ? always : nothing}
        <button class="button deny" @click=${() => this.#setDenying(true)}>Deny…</button>
      </div>`;
  }

  /** @param {{input: any, grants?: string[]}} ask */
  #scope({ input, grants = [] }) {
    if (this.#denying || grants.length === 0) return nothing;
    const rules = grants.map((rule) =>
      rule === `bash(${input?.command})` ? "this exact command " : html`<code>${revealed(rule)}</code> `,
    );
    return html`“Always” allows ${rules}for the rest of this chat. `;
  }

  #denial() {
    const deny = submitted(({ reason }) => this.#send({ decision: "deny", reason: reason.trim() || undefined }));
    return html`<form class="actions" @submit=${deny}>
      <input name="reason" aria-label="Reason for the denial" placeholder="Tell the model why (optional)" autocomplete="off" />
      <button class="button danger">Deny</button>
      <button type="button" class="button" @click=${() => this.#setDenying(false)}>Back</button>
    </form>`;
  }

  /** @param {boolean} denying */
  async #setDenying(denying) {
    this.#denying = denying;
    this.requestUpdate();
    await this.updateComplete;
    /** @type {HTMLElement | null} */ (this.querySelector("input, .deny"))?.focus();
  }

  /** @param {Answer} answer */
  async #send(answer) {
    this.#sending = true;
    this.requestUpdate();
    // After a success the buttons stay off until the stored decision takes this card away.
    this.#sending = await attempt(() => this.answer?.(answer));
    this.requestUpdate();
  }
}

/** That a tool asks by default goes without saying. @param {string} reason */
const explained = (reason) => (reason.startsWith("default:") ? "" : `Why it asks: ${reason}.`);

customElements.define("bridle-approval", ApprovalCard);
