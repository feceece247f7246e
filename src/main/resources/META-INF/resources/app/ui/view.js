import { LitElement } from "lit";

/** An element without a shadow root, so that the style sheets, labels and headings work across the whole page. */
export class View extends LitElement {
  #connected = new AbortController();

  createRenderRoot() {
    return this;
  }

  /** Listens on the window until this element leaves the page. */
  listen(/** @type {string} */ type, /** @type {(event: any) => void} */ listener) {
    addEventListener(type, listener, { signal: this.#connected.signal });
  }

  disconnectedCallback() {
    super.disconnectedCallback();
    this.#connected.abort();
    this.#connected = new AbortController();
  }
}

/** The value of the field that an event came from. @param {Event} event */
export const fieldValue = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** A submit listener that is handed the form's fields. @param {(fields: Record<string, string>) => unknown} action */
export const submitted = (action) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const fields = new FormData(/** @type {HTMLFormElement} */ (event.target));
  action(/** @type {Record<string, string>} */ (Object.fromEntries(fields)));
};
