// A user who keeps one session busy through any node, and remembers every stored event that was shown.
import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../lib/client.mjs";
import { LOOK_UP, script } from "../lib/script.mjs";
import { RETRY_MILLIS } from "./cluster.mjs";

/** @typedef {import("../lib/client.mjs").Event} Event */
/** @typedef {{ session: object, steps: string[], undoes?: boolean }} Habit */
/** @typedef {Record<string, string>} Files */
/** @typedef {{ runId: string, before: Files, changed: Files, after: Files, from: number, to: number, cut: boolean }} Undo */

const RUNS_A_SESSION = 10;
const LOOK_UP_MILLIS = 500;

/** @type {Record<string, import("../lib/script.mjs").Step>} */
export const STEPS = {
  append: (id) => ["bash", { command: `echo ${id} >> effects.txt; sleep 0.4` }],
  ask: (id) => [LOOK_UP.name, { key: id }],
  delegate: (id) => ["delegate", { agent: "helper", task: script(id, "append") }],
  change: (id) => ["bash", { command: `echo ${id} | tee -a kept ${id}.{1..5}; rm -f old; sleep 0.4` }],
};

export const AGENTS = {
  "bridle.agents.lead.subagents": "helper",
  "bridle.agents.helper.permissions.allow": "bash",
  "bridle.agents.editor.permissions.allow": "bash",
  "bridle.agents.editor.workspace": "session",
};

/** @type {Habit[]} */
export const HABITS = [
  { session: {}, steps: ["append", "append"] },
  { session: { tools: [LOOK_UP] }, steps: ["ask", "ask"] },
  { session: { agent: "lead" }, steps: ["delegate", "delegate"] },
  { session: { agent: "editor" }, steps: ["change", "change"], undoes: true },
];

/** Emits `undo` with the node to which it is sending one. */
export const moments = new EventEmitter();

export class User {
  /** @type {Event[]} */
  seen = [];
  /** @type {Undo[]} */
  undos = [];
  asked = 0;
  done = false;
  #read = 0;
  #arrivals = new EventEmitter();
  /** @type {Client | undefined} */
  #client;

  /**
   * @param {import("./cluster.mjs").Cluster} cluster
   * @param {string} id the session's
   * @param {Habit} habit
   */
  constructor(cluster, id, habit) {
    this.cluster = cluster;
    this.id = id;
    this.habit = habit;
  }

  /** @param {() => boolean} isStopping */
  async work(isStopping) {
    const following = this.#follow();
    for (const name of this.habit.undoes ? ["kept", "old"] : []) {
      await this.cluster.insist("PUT", `/v1/sessions/${this.id}/files/${name}`, { name });
    }
    while (this.asked < RUNS_A_SESSION && !isStopping()) {
      const before = this.habit.undoes && this.#files();
      const runId = await this.#run(`prompt_${++this.asked}`);
      if (before) await this.#undo(runId, before);
    }
    this.done = true;
    this.#client?.close();
    await following;
  }

  async #follow() {
    while (!this.done) {
      const client = new Client(this.cluster.pick().url, this.id, this.seen.at(-1)?.seq);
      this.#client = client;
      client.onEvent = (event) => {
        if (!event.seq || event.type === "ready") return;
        this.seen.push(event);
        this.#arrivals.emit("event");
      };
      await new Promise((closed) => client.socket.once("close", closed));
      await sleep(RETRY_MILLIS);
    }
  }

  /**
   * @param {string} id
   * @returns {Promise<string>} the run's id
   */
  async #run(id) {
    await this.#command({ type: "prompt", id, text: script(id, ...this.habit.steps) });
    for (;;) {
      if (this.#read === this.seen.length) await once(this.#arrivals, "event");
      const { type, runId, callId, decision, kind } = this.seen[this.#read++];
      if (type === "run_end") return runId;
      if (decision === "ask") await this.#command({ type: "approve", callId, decision: "allow" }, "BAD_COMMAND");
      if (kind === "client") await this.#answer(runId, callId);
    }
  }

  /**
   * Answers once the run has stopped for the call, which makes a webhook due. Then it reconnects, and answers again.
   * @param {string} runId
   * @param {string} callId
   */
  async #answer(runId, callId) {
    do await sleep(LOOK_UP_MILLIS);
    while ((await this.cluster.insist("GET", `/v1/runs/${runId}`)).status === "running");
    const result = { type: "tool_result", callId, content: `found ${callId}` };
    await this.#command(result);
    this.#client?.close();
    await sleep(RETRY_MILLIS);
    await this.#command(result);
  }

  /**
   * Asks twice, as after a double click.
   * @param {string} runId
   * @param {Files} before
   */
  async #undo(runId, before) {
    const route = `/v1/runs/${runId}/undo`;
    const undo = { runId, before, changed: this.#files(), from: Date.now(), cut: false };
    await this.cluster.insist("POST", route, undefined, {
      onSend: (node) => moments.emit("undo", node),
      onCut: () => Object.assign(undo, { cut: true }),
    });
    this.undos.push({ ...undo, after: this.#files(), to: Date.now() });
    await this.cluster.insist("POST", route);
  }

  /**
   * @param {object} command
   * @param {string} [mayRepeatAs]
   */
  #command(command, mayRepeatAs) {
    return this.cluster.insist("POST", `/v1/sessions/${this.id}/commands`, command, { mayRepeatAs });
  }

  /** Without the hidden draft that a kill can leave while a file is replaced. */
  #files() {
    const folder = path.join(this.cluster.files, "sessions", this.id);
    const names = fs.readdirSync(folder).filter((name) => !name.startsWith("."));
    return Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(folder, name), "utf8")]));
  }
}
