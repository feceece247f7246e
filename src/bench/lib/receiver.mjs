// A webhook's receiver on loopback. It is slow, and refuses some deliveries, so that they have to come again.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {{ id: string, body: string, from: number, to: number, taken: boolean }} Attempt */

const ANSWER_MILLIS = 200;
const REFUSE_EVERY = 20;

/** Gives the settings that name it, and the attempts as they come. */
export async function receiveWebhooks() {
  /** @type {Attempt[]} */
  const attempts = [];
  const server = http.createServer(async (request, response) => {
    const from = Date.now();
    const id = String(request.headers["webhook-id"]);
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    await sleep(ANSWER_MILLIS);
    // Only once each, since the pauses between attempts soon grow to minutes.
    const taken = attempts.length % REFUSE_EVERY > 0 || attempts.some((attempt) => attempt.id === id);
    attempts.push({ id, body, from, to: Date.now(), taken });
    response.writeHead(taken ? 204 : 503).end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const settings = {
    "bridle.webhooks.bench.url": `http://127.0.0.1:${port}/`,
    "bridle.webhooks.bench.secret": `whsec_${randomBytes(24).toString("base64")}`,
  };
  return { settings, attempts };
}
