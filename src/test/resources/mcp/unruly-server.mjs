// An MCP server that misbehaves: it prints a banner on stdout, ignores SIGTERM and the end of its input, starts a
// child that does the same, and has tools that crash or never answer.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const child = spawn("sh", ["-c", 'trap "" TERM; sleep 120'], { stdio: "ignore" });
process.on("SIGTERM", () => {});
process.stdout.on("error", () => {});
setTimeout(() => process.exit(), 120_000);
console.log("Starting up...");

const names = ["pids", "crash", "hang", "cancelled", "grow", "odd.name"];
/** @type {unknown[]} */
const hanging = [];
let cancelled = 0;

/** @param {object} message */
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  /** @param {unknown} text */
  const answer = (text) => send({ id, result: { content: [{ type: "text", text: String(text) }] } });
  switch (method === "tools/call" ? params.name : method) {
    case "initialize":
      send({
        id,
        result: {
          protocolVersion: params.protocolVersion,
          capabilities: { tools: { listChanged: true } },
          serverInfo: { name: "unruly", version: "1" },
        },
      });
      break;
    case "tools/list":
      send({ id, result: { tools: names.map((name) => ({ name, inputSchema: { type: "object" } })) } });
      break;
    case "notifications/cancelled":
      cancelled += Number(hanging.includes(params.requestId));
      break;
    case "pids":
      answer(`${process.pid} ${child.pid}`);
      break;
    case "crash":
      console.error("out of cheese");
      process.exit(3);
      break;
    case "hang":
      hanging.push(id);
      send({ method: "notifications/progress", params: { ...params._meta, progress: 0, message: "hanging" } });
      break;
    case "cancelled":
      answer(cancelled);
      break;
    case "grow":
      names.push("grown");
      send({ method: "notifications/tools/list_changed" });
      answer("grew");
      break;
    case "odd.name":
      answer("odd");
      break;
  }
}
