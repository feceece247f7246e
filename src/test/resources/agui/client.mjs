// Plays steps against Bridle with the real AG-UI client, which checks every event, and prints what it then holds.
// Arguments: the route's URL, the model, and a JSON list of steps, each {say} or {approved} or {}.
import { HttpAgent } from "@ag-ui/client";

const [url, model, steps] = process.argv.slice(2);
const agent = new HttpAgent({ url });
/** @type {import('@ag-ui/client').BaseEvent[]} */
const events = [];

for (const { say, ...payload } of JSON.parse(steps)) {
  if (say) agent.addMessage({ id: crypto.randomUUID(), role: "user", content: say });
  const resume = agent.pendingInterrupts.map(({ id }) => ({
    interruptId: id,
    status: /** @type {const} */ ("resolved"),
    payload,
  }));
  await agent.runAgent({ forwardedProps: { model }, resume }, { onEvent: ({ event }) => void events.push(event) });
}
console.log(JSON.stringify({ messages: agent.messages, events }));
