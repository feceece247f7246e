// What can be done to a whole session, from the sidebar or from its chat.

import { html } from "lit";
import { call, download, json } from "../api.js";
import { attempt, openDialog } from "../ui/feedback.js";
import { iconButton } from "../ui/icons.js";
import { menu } from "../ui/menu.js";

/** @import { Session } from "../api.js" */

/** Tells the views that show sessions to load them again. */
export const sessionsChanged = () => dispatchEvent(new Event("sessions-changed"));

/** @param {Session} [session] */
export const titleOf = (session) => session?.title || "New chat";

/** @param {Session} session */
export const sessionMenu = (session) =>
  menu(`Actions for ${titleOf(session)}`, [
    { icon: "edit", label: "Rename", action: () => rename(session) },
    { icon: "fork", label: "Fork", action: () => fork(session.id) },
    {
      icon: "download",
      label: "Export",
      action: () => download(`/v1/sessions/${session.id}/export`, `${session.id}.json`),
    },
    { icon: "trash", label: "Delete", danger: true, action: () => remove(session) },
  ]);

/** Where a chat's unsent text is kept. @param {string} sessionId */
export const draftKey = (sessionId) => `bridle.draft.${sessionId}`;

/**
 * Opens a copy of a session, up to an event or whole, with `draft` in its message box.
 * @param {string} sessionId @param {number} [atSeq] @param {string} [draft]
 */
export async function fork(sessionId, atSeq, draft) {
  const copy = await json(`/v1/sessions/${sessionId}/fork`, { body: { atSeq } });
  if (draft) sessionStorage.setItem(draftKey(copy.id), draft);
  show(copy);
}

export const importButton = () =>
  iconButton("upload", "Import a session", () => {
    const picker = Object.assign(document.createElement("input"), { type: "file", accept: ".json" });
    picker.onchange = () =>
      attempt(async () => {
        const body = await new Response(picker.files?.[0]).json().catch(() => {
          throw new Error("That file is not JSON. Choose one that Export wrote.");
        });
        show(await json("/v1/sessions/import", { body }));
      });
    picker.click();
  });

/** @param {{id: string}} session */
function show({ id }) {
  location.hash = `#/chat/${id}`;
  sessionsChanged();
}

/** @param {Session} session */
function rename(session) {
  openDialog({
    title: "Rename the chat",
    body: html`<label class="field">Title<input name="title" value=${session.title ?? ""} required /></label>`,
    confirm: "Rename",
    action: (body) => call(`/v1/sessions/${session.id}`, { method: "PATCH", body }).then(sessionsChanged),
  });
}

/** @param {Session} session */
function remove(session) {
  openDialog({
    title: "Delete the chat?",
    body: html`<p>“${titleOf(session)}” and its runs are deleted for good. Files in the workspace stay.</p>`,
    confirm: "Delete",
    danger: true,
    async action() {
      await call(`/v1/sessions/${session.id}`, { method: "DELETE" });
      if (location.hash === `#/chat/${session.id}`) location.hash = "#/";
      sessionsChanged();
    },
  });
}
