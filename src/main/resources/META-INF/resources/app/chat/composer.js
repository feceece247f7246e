import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { attempt } from "../ui/feedback.js";
import { icon, iconButton } from "../ui/icons.js";
import { image } from "../ui/parts.js";
import { fieldValue, View } from "../ui/view.js";

/** @import { ImageBlock } from "../../bridle-events.js" */
/** @import { Message } from "./entries.js" */

const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
/** Base64 adds a third, and a whole message may take 16 MB. */
const MAX_IMAGE_BYTES = 10 << 20;
const TOUCH = matchMedia("(pointer: coarse)");

/** Where the user writes. Unsent text outlives a reload, and a message that fails comes back. */
class Composer extends View {
  static properties = { running: { attribute: false }, pickers: { attribute: false } };
  draftKey = "";
  /** @type {{send: (message: Message, steer: boolean) => Promise<boolean>, stop: () => unknown} | undefined} */
  actions;
  /** @type {ImageBlock[]} */
  #images = [];
  #text = "";

  constructor() {
    super();
    this.running = false;
    /** @type {unknown} */
    this.pickers = nothing;
  }

  connectedCallback() {
    super.connectedCallback();
    this.#text = sessionStorage.getItem(this.draftKey) ?? "";
  }

  firstUpdated() {
    this.focus();
  }

  /** Not on a touch screen, where the keyboard would cover the conversation. */
  focus() {
    if (!TOUCH.matches) this.querySelector("textarea")?.focus();
  }

  render() {
    const empty = !this.#text.trim() && this.#images.length === 0;
    return html`<div class="composer" @dragover=${(/** @type {Event} */ event) => event.preventDefault()} @drop=${this.#received}>
      ${this.#images.length ? html`<div class="attachments">${this.#images.map((block) => this.#thumbnail(block))}</div>` : nothing}
      <textarea
        rows="1"
        dir="auto"
        aria-label="Message"
        placeholder=${this.running ? "Queue a message, or steer this run" : "Ask, or describe a task"}
        .value=${live(this.#text)}
        @input=${(/** @type {Event} */ event) => this.#edit(fieldValue(event))}
        @keydown=${this.#pressed}
        @paste=${this.#received}
      ></textarea>
      <div class="composer-bar">
        ${iconButton("image", "Attach images", this.#pick)}
        <div class="pickers">${this.pickers}</div>
        ${this.running ? this.#whileRunning(empty) : this.#sendButton(empty)}
      </div>
    </div>`;
  }

  /** @param {boolean} empty */
  #sendButton(empty) {
    return html`<button class="round" aria-label="Send" title="Send (Enter)" ?disabled=${empty} @click=${() => this.#send(false)}>
      ${icon("up")}
    </button>`;
  }

  /** @param {boolean} empty */
  #whileRunning(empty) {
    return html`<button class="button" title="Join this run (Ctrl+Enter)" ?hidden=${empty} @click=${() => this.#send(true)}>Steer</button>
      <button class="button" title="Run after this one (Enter)" ?hidden=${empty} @click=${() => this.#send(false)}>Queue</button>
      <button class="round" aria-label="Stop" title="Stop (Esc)" @click=${() => this.actions?.stop()}>${icon("stop")}</button>`;
  }

  /** @param {ImageBlock} block */
  #thumbnail(block) {
    const remove = () =>
      this.#edit(
        this.#text,
        this.#images.filter((other) => other !== block),
      );
    return html`<div class="thumbnail">${image(block)}${iconButton("close", "Remove the image", remove)}</div>`;
  }

  /** @param {KeyboardEvent} event */
  #pressed = (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape" && this.running) this.actions?.stop();
    if (event.key !== "Enter" || event.shiftKey || TOUCH.matches) return;
    event.preventDefault();
    this.#send(this.running && (event.ctrlKey || event.metaKey));
  };

  /** @param {boolean} steer */
  async #send(steer) {
    const text = this.#text.trim() && this.#text.trimEnd();
    const images = this.#images;
    if (!text && images.length === 0) return;
    this.#edit("", []);
    this.focus();
    if (await this.actions?.send({ text, blocks: images.length ? images : undefined }, steer)) return;
    this.#edit([text, this.#text].filter(Boolean).join("\n\n"), [...images, ...this.#images]);
  }

  /** @param {string} text */
  #edit(text, images = this.#images) {
    this.#text = text;
    this.#images = images;
    this.requestUpdate();
    try {
      sessionStorage.setItem(this.draftKey, text);
    } catch {
      // Text beyond the storage quota can still be sent.
    }
  }

  #pick = () => {
    const picker = Object.assign(document.createElement("input"), {
      type: "file",
      multiple: true,
      accept: IMAGE_TYPES.join(),
    });
    picker.onchange = () => this.#attach(picker.files ?? []);
    picker.click();
  };

  /** @param {ClipboardEvent | DragEvent} event */
  #received = (event) => {
    const data = event instanceof ClipboardEvent ? event.clipboardData : event.dataTransfer;
    // Office programs copy a picture of the text beside the text itself.
    if (!data?.files.length || data.types.includes("text/rtf")) return;
    event.preventDefault();
    this.#attach(data.files);
  };

  /** @param {Iterable<File>} files */
  async #attach(files) {
    for (const file of [...files]) {
      await attempt(async () => {
        const block = await imageBlock(file);
        this.#edit(this.#text, [...this.#images, block]);
      });
    }
  }
}

/** @param {File} file @returns {Promise<ImageBlock>} */
function imageBlock(file) {
  if (!IMAGE_TYPES.includes(file.type)) throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image.`);
  if (file.size > MAX_IMAGE_BYTES) throw new Error(`${file.name} is larger than 10 MB.`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ type: "image", mediaType: file.type, data: String(reader.result).split(",")[1] });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

customElements.define("bridle-composer", Composer);
