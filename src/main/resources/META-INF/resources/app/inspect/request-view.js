import { html, nothing } from "lit";
import { eventsBefore, json } from "../api.js";
import { counted, pretty } from "../format.js";
import { icon } from "../ui/icons.js";
import { images, verbatim } from "../ui/parts.js";
import { Remote } from "../ui/remote.js";
import { View } from "../ui/view.js";
import { ofType } from "./phases.js";

/** @import { Block, ImageBlock, Stored } from "../../bridle-events.js" */
/** @typedef {{role: string, text: string, blocks?: ImageBlock[]}} Shown */

const NEWEST_MESSAGES = 50;

/** What the model was shown in the call whose outcome is the event `seq`, put together again from the log. */
class RequestView extends View {
  sessionId = "";
  seq = 0;
  #whole = false;
  #request = new Remote(this, async () => {
    const events = await eventsBefore(this.sessionId, this.seq);
    const context = ofType(events, "context_built").at(-1);
    const parts = context
      ? [...context.parts, { name: "tools", tokens: context.toolsTokens, hash: context.toolsHash }]
      : [];
    const texts = await Promise.all(parts.map(({ hash }) => json(`/v1/sessions/${this.sessionId}/texts/${hash}`)));
    return {
      parts: parts.map((part, index) => {
        const { text } = texts[index];
        return { ...part, text: index === parts.length - 1 ? pretty(JSON.parse(text)) : text };
      }),
      messages: historyOf(events),
    };
  });

  render() {
    return this.#request.render(({ parts, messages }) => {
      const hidden = this.#whole ? 0 : Math.max(0, messages.length - NEWEST_MESSAGES);
      return html`<section class="stack">
          <h2>System prompt and tools</h2>
          <div class="card rows">
            ${parts.map(
              ({ name, tokens, hash, text }) => html`<details>
                <summary>
                  ${icon("chevron")}<strong>${name}</strong><code class="muted grow">${hash.slice(0, 12)}</code>
                  <span class="muted">${counted(tokens, "token")}</span>
                </summary>
                ${verbatim(text)}
              </details>`,
            )}
          </div>
        </section>
        <section class="stack">
          <h2>Messages</h2>
          ${hidden ? html`<button class="button" @click=${this.#showWhole}>Show ${counted(hidden, "earlier message")}</button>` : nothing}
          <div class="card rows">
            ${messages
              .slice(hidden)
              .map(
                ({ role, text, blocks }) =>
                  html`<div class="shown"><strong>${role}</strong><div>${verbatim(text)}${images(blocks)}</div></div>`,
              )}
          </div>
        </section>`;
    });
  }

  #showWhole = () => {
    this.#whole = true;
    this.requestUpdate();
  };
}

/**
 * The messages that a session's events leave in the model's history. A compaction spares its run's request and the
 * newest user message, as the server's `Conversation` does.
 * @param {Stored[]} events
 */
function historyOf(events) {
  /** @type {(Shown & {seq: number})[]} */
  let messages = [];
  let requestSeq = 0;
  for (const event of events) {
    const { seq } = event;
    if (event.type === "run_start") {
      requestSeq = 0;
    } else if (event.type === "user_message") {
      requestSeq ||= seq;
      messages.push({ seq, role: "user", text: event.text, blocks: event.blocks });
    } else if (event.type === "assistant_message" && event.content.length > 0) {
      messages.push({ seq, role: "assistant", text: event.content.map(blockText).join("\n") });
    } else if (event.type === "tool_result") {
      messages.push({ seq, role: "tool", text: event.content, blocks: event.blocks });
    } else if (event.type === "compaction") {
      const pinned = [requestSeq, messages.findLast((message) => message.role === "user")?.seq];
      const kept = messages.filter((message) => message.seq > event.throughSeq || pinned.includes(message.seq));
      messages = [{ seq: -1, role: "summary", text: event.summary }, ...kept];
    }
  }
  return messages;
}

/** @param {Block} block */
function blockText(block) {
  if (block.type === "tool_call") return `${block.name}(${block.rawInput ?? JSON.stringify(block.input)})`;
  if (block.type === "image") return "[image]";
  return block.type === "reasoning" ? `[reasoning] ${block.text}` : block.text;
}

customElements.define("bridle-request", RequestView);
