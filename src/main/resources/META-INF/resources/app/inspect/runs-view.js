import { html, nothing } from "lit";
import { json } from "../api.js";
import { duration, elapsed, moment, words } from "../format.js";
import { badge, emptyState, segments, stopBadge, table, topBar } from "../ui/parts.js";
import { Remote } from "../ui/remote.js";
import { View } from "../ui/view.js";

/** @import { Info, Run } from "../api.js" */

const NEWEST_RUNS = 100;

/** The newest runs, or the live ones with the phase that each is in. */
class RunsView extends View {
  info = /** @type {Info} */ ({});
  #filter = "Newest";
  /** @type {Remote<{runs: Run[]}>} */
  #runs = new Remote(
    this,
    () => json(`/v1/runs?limit=${NEWEST_RUNS}&live=${this.#filter === "Live"}`),
    () => 2000,
  );

  render() {
    const choose = (/** @type {string} */ filter) => {
      this.#filter = filter;
      this.#runs.reload();
    };
    const headings = ["Run", "Status", "Duration", "Model", "Agent", ...(this.info.authentication ? ["User"] : [])];
    return html`${topBar("Runs")}
      <div class="sheet">
        ${segments("Which runs", ["Newest", "Live"], this.#filter, choose)}
        ${this.#runs.render(({ runs }) =>
          runs.length
            ? table(
                "Runs",
                headings,
                runs.map((run) => this.#row(run)),
              )
            : emptyState("inspect", "No runs here", "Each message in a chat starts a run."),
        )}
      </div>`;
  }

  /** @param {Run} run */
  #row(run) {
    return html`<tr>
      <td><a href="#/runs/${run.id}">${moment(run.startedAt)}</a></td>
      <td>${run.phase ? badge(`${words(run.phase)} for ${duration(run.phaseMillis ?? 0)}`, "busy") : stopBadge(run.stopReason)}</td>
      <td>${elapsed(run.startedAt, run.endedAt)}</td>
      <td>${run.model}</td>
      <td>${run.agent}</td>
      ${this.info.authentication ? html`<td>${run.user}</td>` : nothing}
    </tr>`;
  }
}

customElements.define("bridle-runs", RunsView);
