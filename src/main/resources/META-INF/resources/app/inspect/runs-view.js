import { html, nothing } from "lit";
import { json } from "../api.js";
import { duration, elapsed, moment, words } from "../format.js";
import { badge, emptyState, segments, stopBadge, table, topBar } from "../ui/parts.js";
import { Remote } from "../ui/remote.js";
import { View } from "../ui/view.js";

/** @import { Info, Run, Session } from "../api.js" */

const NEWEST_RUNS = 100;

/** The newest runs, or the live ones with the phase that each is in. */
class RunsView extends View {
  info = /** @type {Info} */ ({});
  #filter = "Newest";
  /** @type {Remote<{runs: Run[], sessions: Session[]}>} */
  #runs = new Remote(
    this,
    async () => {
      const [{ runs }, { sessions }] = await Promise.all([
        json(`/v1/runs?limit=${NEWEST_RUNS}&live=${this.#filter === "Live"}`),
        json(`/v1/sessions?limit=${NEWEST_RUNS}`),
      ]);
      return { runs, sessions };
    },
    () => 2000,
  );

  render() {
    const choose = (/** @type {string} */ filter) => {
      this.#filter = filter;
      this.#runs.reload();
    };
    const headings = [
      "Chat",
      "Status",
      "Started",
      "Duration",
      "Model",
      "Agent",
      ...(this.info.authentication ? ["User"] : []),
    ];
    return html`${topBar("Runs")}
      <div class="sheet">
        ${segments("Which runs", ["Newest", "Live"], this.#filter, choose)}
        ${this.#runs.render(({ runs, sessions }) =>
          runs.length
            ? table(
                "Runs",
                headings,
                runs.map((run) =>
                  this.#row(
                    run,
                    sessions.find(({ id }) => id === run.sessionId),
                  ),
                ),
              )
            : emptyState("inspect", "No runs here", "Each message in a chat starts a run."),
        )}
      </div>`;
  }

  /** @param {Run} run @param {Session} [session] absent for another user's chat, or an old one */
  #row(run, session) {
    return html`<tr>
      <td class="clipped"><a href="#/runs/${run.id}">${session?.title ?? run.sessionId}</a></td>
      <td>${run.phase ? badge(`${words(run.phase)} for ${duration(run.phaseMillis ?? 0)}`, "busy") : stopBadge(run.stopReason)}</td>
      <td>${moment(run.startedAt)}</td>
      <td>${elapsed(run.startedAt, run.endedAt)}</td>
      <td>${run.model.replaceAll(",", " → ")}</td>
      <td>${run.agent}</td>
      ${this.info.authentication ? html`<td>${run.user}</td>` : nothing}
    </tr>`;
  }
}

customElements.define("bridle-runs", RunsView);
