import { html } from "lit";
import { download, text } from "../api.js";
import { markdown } from "../markdown/markdown.js";
import { copyButton } from "../ui/copy-button.js";
import { attempt } from "../ui/feedback.js";
import { icon } from "../ui/icons.js";
import { Remote } from "../ui/remote.js";
import { View } from "../ui/view.js";

const FRONT_MATTER = /^---\n[\s\S]*?\n---\n/;

/** A run's debug report. */
class ReportView extends View {
  runId = "";
  #report = new Remote(this, () => text(`/v1/runs/${this.runId}/report`, "text/markdown"));

  render() {
    const save = (/** @type {string} */ extension, /** @type {string} */ type) =>
      attempt(() => download(`/v1/runs/${this.runId}/report`, `${this.runId}.${extension}`, type));
    return this.#report.render(
      (report) => html`<div class="actions">
          <button class="button" @click=${() => save("md", "text/markdown")}>${icon("download")}Markdown</button>
          <button class="button" @click=${() => save("json", "application/json")}>${icon("download")}JSON</button>
          ${copyButton(report, "Copy the report")}
        </div>
        <div class="card">${markdown(report.replace(FRONT_MATTER, ""))}</div>`,
    );
  }
}

customElements.define("bridle-report", ReportView);
