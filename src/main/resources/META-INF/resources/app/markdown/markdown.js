import { html } from "lit";
import { blocksOf, toNodes } from "./render.js";

/** A later line can still change the last blocks, as when a list goes on after a blank line. */
const OPEN_BLOCKS = 3;
/** After drawing for a millisecond, a growing text rests for this many, so one huge block cannot hog the page. */
const REST_FACTOR = 8;
const LINK_DEFINITION = /^[ >]*\[[^\]\n]+\]:/m;

/** Markdown that may still be growing. Finished blocks are drawn once, so a frame costs the same in a long reply. */
class MarkdownView extends HTMLElement {
  #content = { text: "", growing: false };
  #settledText = "";
  #settledNodes = 0;
  #restUntil = 0;
  #timer = 0;

  /** @param {{text: string, growing: boolean}} content */
  set content(content) {
    if (content.text === this.#content.text && content.growing === this.#content.growing) return;
    this.#content = content;
    clearTimeout(this.#timer);
    const rest = content.growing ? this.#restUntil - performance.now() : 0;
    if (rest > 0) this.#timer = setTimeout(() => this.#draw(), rest);
    else this.#draw();
  }

  #draw() {
    const started = performance.now();
    const text = this.#content.text.replaceAll("\r\n", "\n");
    // A link may be defined far from its use, so a finished text that defines one is read again whole.
    if ((!this.#content.growing && LINK_DEFINITION.test(text)) || !text.startsWith(this.#settledText)) {
      this.#settledText = "";
      this.#settledNodes = 0;
    }
    while (this.childNodes.length > this.#settledNodes) this.lastChild?.remove();
    const rest = text.slice(this.#settledText.length);
    try {
      this.#append(rest);
    } catch {
      // The parser recurses, so thousands of nested quotes overflow its stack.
      this.append(Object.assign(document.createElement("p"), { className: "plain-text", textContent: rest }));
    }
    this.#restUntil = performance.now() + (performance.now() - started) * REST_FACTOR;
  }

  /** @param {string} markdown */
  #append(markdown) {
    const blocks = blocksOf(markdown);
    const finished = blocks.slice(0, -OPEN_BLOCKS);
    const source = finished.map((block) => block.raw).join("");
    const settles = this.#content.growing && source !== "" && markdown.startsWith(source);
    if (settles) {
      this.append(toNodes(finished));
      this.#settledText += source;
      this.#settledNodes = this.childNodes.length;
    }
    this.append(toNodes(settles ? blocks.slice(-OPEN_BLOCKS) : blocks));
  }
}

customElements.define("bridle-markdown", MarkdownView);

/** @param {string} text */
export const markdown = (text, growing = false) =>
  html`<bridle-markdown .content=${{ text, growing }}></bridle-markdown>`;
