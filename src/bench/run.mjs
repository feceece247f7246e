// node src/bench/run.mjs MEASURE… [--peers LIST] [--executable FILE]. See docs/performance.md.
import { parseArgs } from "node:util";
import { Provider } from "./lib/provider.mjs";

/** @typedef {(provider: Provider, options: { peers: string[], executable?: string }) => Promise<void>} Measure */

const MEASURES = ["streams", "turns", "growth", "crowd", "start", "soak"];

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: "string", default: "relay,langchain4j,spring-ai" }, executable: { type: "string" } },
});
if (!positionals.length || positionals.some((name) => !MEASURES.includes(name))) {
  console.error(`Name one or more of: ${MEASURES.join(", ")}`);
  process.exit(2);
}
if (positionals.includes("start") && !values.executable) {
  console.error("start needs --executable");
  process.exit(2);
}
const provider = await new Provider().listen();
for (const name of positionals) {
  /** @type {Measure} */
  const measure = (await import(`./measures/${name}.mjs`)).default;
  await measure(provider, { peers: values.peers.split(",").filter(Boolean), executable: values.executable });
}
process.exit(0);
