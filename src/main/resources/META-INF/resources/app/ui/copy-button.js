import { html } from "lit";
import { attempt } from "./feedback.js";
import { iconButton } from "./icons.js";
import { View } from "./view.js";

class CopyButton extends View {
  static properties = { label: {} };
  text = "";
  #copied = false;

  constructor() {
    super();
    this.label = "Copy";
  }

  render() {
    return iconButton(this.#copied ? "check" : "copy", this.#copied ? "Copied" : this.label, () => attempt(this.#copy));
  }

  #copy = async () => {
    if (!isSecureContext) throw new Error("The browser lets a page copy only over HTTPS or on localhost.");
    await navigator.clipboard.writeText(this.text);
    this.#show(true);
    setTimeout(() => this.#show(false), 1500);
  };

  /** @param {boolean} copied */
  #show(copied) {
    this.#copied = copied;
    this.requestUpdate();
  }
}

customElements.define("bridle-copy", CopyButton);

/** @param {string} text @param {string} label */
export const copyButton = (text, label) => html`<bridle-copy .text=${text} label=${label}></bridle-copy>`;
