// A user who keeps one session busy through any node, and remembers every stored event that was shown.
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../lib/client.mjs";

/** @typedef {import("../lib/client.mjs").Event} Event */

const RETRY_MILLIS = 200;
const NUDGE_MILLIS = 1000;

export class User {
  /** @type {Event[]} */
  seen = [];
  asked = 0;
  stopping = false;

  /**
   * @param {string} id the session's
   * @param {() => string} pickNode
   */
  constructor(id, pickNode) {
    this.id = id;
    this.pickNode = pickNode;
  }

  get answered() {
    return this.seen.filter((event) => event.type === "run_end").length;
  }

  /** Ends when it is stopping and its last prompt has been answered. */
  async work() {
    while (!this.#isDone()) {
      const client = new Client(this.pickNode(), this.id, this.seen.at(-1)?.seq);
      // Commands are sent again until their effect is seen, as a client must whose connection can fail.
      const nudge = setInterval(() => this.#act(client), NUDGE_MILLIS);
      client.onEvent = (event) => {
        if (event.seq && event.type !== "ready") this.seen.push(event);
        if (event.type === "run_end" || event.decision === "ask") this.#act(client);
      };
      await new Promise((closed) => client.socket.once("close", closed));
      clearInterval(nudge);
      await sleep(RETRY_MILLIS);
    }
  }

  #isDone() {
    return this.stopping && this.answered >= this.asked;
  }

  /** @param {Client} client */
  #act(client) {
    if (this.#isDone()) return client.close();
    if (this.answered >= this.asked) this.asked++;
    const id = `prompt-${this.asked}`;
    const last = this.seen.at(-1);
    if (!this.seen.some((event) => event.id === id)) client.send({ type: "prompt", id, text: id });
    else if (last?.decision === "ask") client.send({ type: "approve", callId: last.callId, decision: "allow" });
  }
}
