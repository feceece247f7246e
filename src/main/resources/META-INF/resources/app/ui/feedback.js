// Toasts and modal dialogs.

import { html, render } from "lit";
import { icon, iconButton } from "./icons.js";
import { submitted } from "./view.js";

const TOAST_MILLIS = 7000;

const toasts = document.body.appendChild(Object.assign(document.createElement("div"), { className: "toasts" }));
toasts.role = "status";

/** @param {unknown} message @param {"good" | "bad"} [tone] */
export function toast(message, tone = "good") {
  const box = Object.assign(document.createElement("div"), { className: `toast ${tone}` });
  const dismiss = iconButton("close", "Dismiss", () => box.remove());
  render(html`${icon(tone === "good" ? "check" : "alert")}<p>${message}</p>${dismiss}`, box);
  toasts.append(box);
  setTimeout(() => box.remove(), TOAST_MILLIS);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Runs what the user asked for, and tells them if it fails. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
    return true;
  } catch (error) {
    toast(messageOf(error), "bad");
    return false;
  }
}

/**
 * A form in a modal dialog. If `action` fails, the dialog stays open with its error and with what was typed.
 * @param {{title: string, body: unknown, confirm: string, danger?: boolean,
 *   action: (fields: Record<string, string>) => Promise<unknown>}} form
 */
export function openDialog({ title, body, confirm, danger, action }) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const submit = submitted(async (fields) => {
    draw({ busy: true });
    await action(fields).then(
      () => dialog.close(),
      (error) => draw({ problem: messageOf(error) }),
    );
  });
  const draw = ({ busy = false, problem = "" }) =>
    render(
      html`<form @submit=${submit}>
        <h2>${title}</h2>
        ${body}
        <p class="problem" role="alert">${problem}</p>
        <div class="actions">
          <button type="button" class="button" @click=${() => dialog.close()}>Cancel</button>
          <button class="button ${danger ? "danger" : "primary"}" ?disabled=${busy}>${confirm}</button>
        </div>
      </form>`,
      dialog,
    );
  draw({});
  dialog.ariaLabel = title;
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
  dialog.querySelector("input")?.select();
}
