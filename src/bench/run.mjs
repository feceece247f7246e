// node src/bench/run.mjs MEASURE… [--peers LIST] [--python FILE] [--executable FILE] [--database-url URL]
// [--release JAR]. See docs/performance.md.
import { parseArgs } from "node:util";
import { Provider } from "./lib/provider.mjs";

/** @typedef {{ peers: string[], python?: string, executable?: string, databaseUrl?: string, release?: string }} Options */
/** @typedef {(provider: Provider, options: Options) => Promise<void>} Measure */

const MEASURES = [
  "streams",
  "protocols",
  "turns",
  "throughput",
  "growth",
  "finding",
  "crowd",
  "waiting",
  "backtest",
  "distance",
  "start",
  "command",
  "snapshots",
  "soak",
  "grep",
];

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    peers: { type: "string", default: "relay,langchain4j,spring-ai" },
    python: { type: "string" },
    executable: { type: "string" },
    release: { type: "string" },
    "database-url": { type: "string" },
  },
});
if (!positionals.length || positionals.some((name) => !MEASURES.includes(name))) {
  console.error(`Name one or more of: ${MEASURES.join(", ")}`);
  process.exit(2);
}
if (positionals.includes("start") && !values.executable) {
  console.error("start needs --executable");
  process.exit(2);
}
if (positionals.includes("distance") && !values["database-url"]) {
  console.error("distance needs --database-url, the JDBC URL of a PostgreSQL database that it may fill");
  process.exit(2);
}
const provider = await new Provider().listen();
for (const name of positionals) {
  /** @type {Measure} */
  const measure = (await import(`./measures/${name}.mjs`)).default;
  await measure(provider, {
    peers: values.peers.split(",").filter(Boolean),
    python: values.python,
    executable: values.executable,
    release: values.release,
    databaseUrl: values["database-url"],
  });
}
process.exit(0);
