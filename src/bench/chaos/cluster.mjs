// Nodes that share a database, and a client's way to them while they come and go.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "../lib/client.mjs";
import { bridle, scratchFolder } from "../lib/server.mjs";

/** @typedef {import("../lib/server.mjs").Server} Server */

const NODES = 3;
export const RETRY_MILLIS = 200;

export class Cluster {
  workspace = scratchFolder();
  files = scratchFolder();
  /** @type {string[]} */
  refusals = [];
  #logs = scratchFolder();
  #draws = 0;
  #seed;

  /**
   * @param {string} providerUrl each node adds its number, so that the provider knows who calls
   * @param {Record<string, string | number>} settings
   * @param {string} seed
   * @param {string} [executable]
   */
  constructor(providerUrl, settings, seed, executable) {
    this.#seed = seed;
    this.nodes = Array.from({ length: NODES }, (_, n) => {
      const own = {
        "bridle.workspace": this.workspace,
        "bridle.files.dir": this.files,
        "quarkus.log.console.level": "ERROR",
        "quarkus.log.file.enabled": "true",
        "quarkus.log.file.level": "ERROR",
        "quarkus.log.file.format": "%p %c: %s%n",
        "quarkus.log.file.path": path.join(this.#logs, `${n}.log`),
        "quarkus.log.file.rotation.rotate-on-boot": "false",
      };
      return bridle(`${providerUrl}/${n}`, { ...settings, ...own }, executable);
    });
  }

  /**
   * A number from 0 to 1 that follows from the seed and the key.
   * @param {string} key
   */
  chance(key) {
    return createHash("sha256").update(`${this.#seed} ${key}`).digest().readUInt32BE() / 2 ** 32;
  }

  pick(key = `draw ${this.#draws++}`) {
    return this.nodes[Math.floor(this.chance(key) * NODES)];
  }

  /**
   * Sends a request again, to any node, until one can answer it. An unexpected refusal is noted.
   * @param {string} method
   * @param {string} route
   * @param {object} [body]
   * @param {{ mayRepeatAs?: string, onSend?: (node: Server) => void, onCut?: () => void }} [options]
   *   `mayRepeatAs` is the code with which the request is refused if an earlier attempt took effect
   */
  async insist(method, route, body, { mayRepeatAs, onSend, onCut } = {}) {
    for (let attempt = 0; ; attempt++) {
      const node = this.pick();
      onSend?.(node);
      const answer = await request(node.url, method, route, body).catch((error) => {
        if (error.cause?.code !== "ECONNREFUSED") onCut?.();
      });
      const code = answer?.body.code;
      if (answer && code !== "STORE_UNAVAILABLE" && code !== "SESSION_BUSY") {
        if (answer.ok || (attempt > 0 && code === mayRepeatAs)) return answer.body;
        this.refusals.push(`${method} ${route}: ${JSON.stringify(answer.body)}`);
        if (answer.status < 500) return answer.body;
      }
      await sleep(RETRY_MILLIS);
    }
  }

  /** The first line of each error that a node has logged. The whole of it has gone to stderr. */
  loggedErrors() {
    return fs
      .readdirSync(this.#logs)
      .flatMap((name) => fs.readFileSync(path.join(this.#logs, name), "utf8").match(/(?<=^ERROR ).*/gm) ?? []);
  }
}
