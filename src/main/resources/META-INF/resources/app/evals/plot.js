import { html, svg } from "lit";
import { moment, percent } from "../format.js";

/** @import { Summary } from "./results.js" */

/**
 * The pass rate of one suite's runs, oldest first and evenly spaced. Positions are percentages, so the plot fills any
 * width and its text keeps its size.
 * @param {Summary[]} runs
 */
export function passRatePlot(runs) {
  const x = (/** @type {number} */ index) => `${runs.length === 1 ? 50 : (100 * index) / (runs.length - 1)}%`;
  const y = (/** @type {number} */ rate) => `${100 - 100 * rate}%`;
  const gridLine = (/** @type {number} */ rate) =>
    svg`<line class="grid" x1="0" x2="100%" y1=${y(rate)} y2=${y(rate)} />
      <text x="-12" y=${y(rate)} dy="4" text-anchor="end">${percent(rate)}</text>`;
  const segment = (/** @type {Summary} */ run, /** @type {number} */ before) =>
    svg`<line class="series" x1=${x(before)} y1=${y(runs[before].passRate)} x2=${x(before + 1)} y2=${y(run.passRate)} />`;
  const point = (/** @type {Summary} */ run, /** @type {number} */ index) =>
    svg`<a href="#/evals/${run.evalRunId}">
      <title>${moment(run.startedAt)}: ${percent(run.passRate)}, ${run.passed} of ${run.total}</title>
      <circle class=${run.passRate < runs[index - 1]?.passRate ? "dropped" : ""} cx=${x(index)} cy=${y(run.passRate)} r="5" />
    </a>`;
  return html`<div class="plot">
    <svg role="group" aria-label="Pass rate over time">
      ${[0, 0.25, 0.5, 0.75, 1].map(gridLine)} ${runs.slice(1).map(segment)} ${runs.map(point)}
      <text y="100%" dy="24">${moment(runs[0].startedAt)}</text>
      <text x="100%" y="100%" dy="24" text-anchor="end">${moment(runs[runs.length - 1].startedAt)}</text>
    </svg>
  </div>`;
}
