// A model provider on loopback that speaks Chat Completions. It also counts exports of spans.
import { once } from "node:events";
import http from "node:http";

/** @typedef {{ role: string, content: string | null }} Message */

/** One request to the model, and the means to answer it. */
export class Call {
  /** @type {number[]} */
  saidAt = [];

  /**
   * @param {Buffer} body
   * @param {http.ServerResponse} response
   */
  constructor(body, response) {
    this.body = body;
    this.response = response;
    this.path = String(response.req.url);
    response.writeHead(200, { "content-type": "text/event-stream" });
  }

  /** The newest user message, and how many tool results follow it. */
  read() {
    /** @type {Message[]} */
    const messages = JSON.parse(this.body.toString()).messages;
    const asked = messages.findLastIndex((message) => message.role === "user");
    return {
      prompt: String(messages[asked].content),
      results: messages.slice(asked).filter((message) => message.role === "tool").length,
    };
  }

  /** @param {string} text */
  say(text) {
    this.saidAt.push(performance.now());
    this.response.write(event({ role: "assistant", content: text }, null));
  }

  /**
   * Says the pieces at a steady pace, the first at once. Gives whether the reader stayed to the end.
   * @param {string[]} pieces
   * @param {number} gapMillis
   * @returns {Promise<boolean>}
   */
  sayPaced(pieces, gapMillis) {
    let said = 0;
    this.say(pieces[said++]);
    return new Promise((resolve) => {
      const timer = setInterval(() => {
        if (said < pieces.length && !this.response.destroyed) return this.say(pieces[said++]);
        clearInterval(timer);
        resolve(!this.response.destroyed);
      }, gapMillis);
    });
  }

  finish() {
    this.response.end(`${event({}, "stop")}data: [DONE]\n\n`);
  }

  /**
   * @param {string} id
   * @param {string} name
   * @param {object} input
   */
  finishWithCall(id, name, input) {
    const call = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
    const calls = event({ role: "assistant", tool_calls: [call] }, null);
    this.response.end(`${calls}${event({}, "tool_calls")}data: [DONE]\n\n`);
  }
}

export class Provider {
  /** @type {(call: Call) => unknown} */
  answer = (call) => call.finish();
  url = "";
  spanExports = 0;
  #server = http.createServer({ noDelay: true, keepAliveTimeout: 120_000 }, (request, response) => {
    /** @type {Buffer[]} */
    const pieces = [];
    request.on("data", (piece) => pieces.push(piece));
    request.on("end", () => {
      if (request.url?.endsWith("/chat/completions")) this.answer(new Call(Buffer.concat(pieces), response));
      else response.end();
      if (request.url?.endsWith("/traces")) this.spanExports++;
    });
  });

  async listen() {
    await once(this.#server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }).unref(), "listening");
    this.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (this.#server.address()).port}`;
    return this;
  }
}

/**
 * @param {object} delta
 * @param {string | null} reason
 */
function event(delta, reason) {
  const choices = [{ index: 0, delta, finish_reason: reason }];
  return `data: ${JSON.stringify({ id: "reply", object: "chat.completion.chunk", created: 1, model: "m", choices })}\n\n`;
}
