// A session's WebSocket, which Bridle and its peers all serve in the same way.
import WebSocket from "ws";

/** @typedef {{ type: string, seq?: number } & Record<string, any>} Event */

const RUN_PATIENCE_MILLIS = 600_000;

/**
 * @param {string} url
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<{ ok: boolean, status: number, body: any }>}
 */
export async function request(url, method, route, body) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(url + route, { method, headers, body: JSON.stringify(body) });
  return { ok: response.ok, status: response.status, body: JSON.parse((await response.text()) || "{}") };
}

/**
 * @param {string} url
 * @param {object} [fields]
 * @returns {Promise<string>} its id
 */
export async function createSession(url, fields = {}) {
  const { ok, body } = await request(url, "POST", "/v1/sessions", fields);
  if (!ok) throw new Error(`no session: ${body.message}`);
  return body.id;
}

export class Client {
  /** @type {(event: Event) => void} */
  onEvent = () => {};

  /**
   * @param {string} url
   * @param {string} id
   * @param {number} [after]
   */
  constructor(url, id, after = 0) {
    this.id = id;
    this.socket = new WebSocket(`${url.replace("http", "ws")}/v1/sessions/${id}/ws?after=${after}`);
    // A close follows every error.
    this.socket.on("error", () => {}).on("message", (data) => this.onEvent(JSON.parse(String(data))));
  }

  /**
   * A new session, once it is ready.
   * @param {string} url
   * @param {object} [fields]
   */
  static async open(url, fields) {
    const client = new Client(url, await createSession(url, fields));
    await client.until("ready");
    return client;
  }

  /** @param {object} command */
  send(command) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(command));
  }

  /**
   * @param {string} type
   * @param {(event: Event) => void} [meanwhile] sees every event up to that one
   * @returns {Promise<Event>}
   */
  until(type, meanwhile = () => {}) {
    return new Promise((resolve, reject) => {
      const fail = () => reject(new Error(`no ${type} came`));
      const timer = setTimeout(fail, RUN_PATIENCE_MILLIS);
      this.socket.once("close", fail);
      this.onEvent = (event) => {
        meanwhile(event);
        if (event.type === "error") reject(new Error(event.message));
        if (event.type !== type) return;
        clearTimeout(timer);
        this.socket.off("close", fail);
        resolve(event);
      };
    });
  }

  /**
   * One whole run. Gives the streamed text, and for each frame when it came and how long the text then was.
   * @param {string} prompt
   */
  async ask(prompt) {
    let text = "";
    /** @type {{ at: number, length: number }[]} */
    const frames = [];
    this.send({ type: "prompt", text: prompt });
    const end = await this.until("run_end", (event) => {
      if (event.type !== "text_delta") return;
      text += event.text;
      frames.push({ at: performance.now(), length: text.length });
    });
    if (end.error) throw new Error(`a run failed: ${JSON.stringify(end.error)}`);
    return { text, frames };
  }

  close() {
    this.socket.terminate();
  }
}

/**
 * Opens many sessions, a few at a time.
 * @param {string} url
 * @param {number} count
 */
export async function openMany(url, count) {
  /** @type {Client[]} */
  const clients = [];
  while (clients.length < count) {
    const length = Math.min(50, count - clients.length);
    clients.push(...(await Promise.all(Array.from({ length }, () => Client.open(url)))));
  }
  return clients;
}
