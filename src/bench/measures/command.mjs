// The time of `bridle run` on the JVM, from start to exit, with a scripted model that reads one file.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { median, printTable } from "../lib/figures.mjs";
import { scratchFolder } from "../lib/server.mjs";

const ROOT = path.resolve(import.meta.dirname, "../../..");
const ROUNDS = 5;
const ANSWER = "The note is short.";
const SCRIPT = [{ toolCalls: [{ name: "read_file", input: { path: "note.txt" } }] }, ANSWER];

/** @type {import("../run.mjs").Measure} */
export default async function measure(_provider, { release }) {
  const programs = [
    ...(release ? [program("The release, with java -jar", "java", "-jar", path.resolve(release))] : []),
    program("This build, with java -jar", "java", "-jar", path.join(ROOT, "target/quarkus-app/quarkus-run.jar")),
    program("This build, with bin/bridle (class archive, quick compiler only)", path.join(ROOT, "bin/bridle")),
  ];
  // The first run creates the database, and the launcher's archive if this build has none yet.
  const firstRuns = programs.map(({ run }) => run());
  const rounds = Array.from({ length: ROUNDS }, () => programs.map(({ run }) => run()));
  const medians = programs.map((_, n) => median(rounds.map((round) => round[n])));
  const rows = programs.map(({ name }, n) => ({
    Program: name,
    "First run, ms": firstRuns[n],
    "Later runs, ms": medians[n],
    "Against the first row": medians[n] / medians[0],
  }));
  printTable("A command", rows);
}

/**
 * Each has a home folder, and so a database, of its own. Its `run` gives milliseconds.
 * @param {string} name
 * @param {string} command
 * @param {string[]} options
 */
function program(name, command, ...options) {
  const home = scratchFolder();
  const workspace = path.join(home, "workspace");
  const script = path.join(home, "turns.yaml");
  fs.mkdirSync(workspace);
  fs.writeFileSync(path.join(workspace, "note.txt"), "A short note.\n");
  fs.writeFileSync(script, JSON.stringify(SCRIPT));
  const settings = [
    `-Dbridle.data-dir=${path.join(home, "data")}`,
    "-Dbridle.providers.play.dialect=scripted",
    `-Dbridle.providers.play.script=${script}`,
    "-Dbridle.models.default=play/any",
  ];
  const run = () => {
    const started = performance.now();
    const printed = execFileSync(command, [...options, "run", "Read the note.", ...settings], {
      cwd: workspace,
      env: { PATH: process.env.PATH, HOME: home },
      stdio: ["ignore", "pipe", "pipe"],
      encoding: "utf8",
    });
    if (printed !== `${ANSWER}\n`) throw new Error(`${name} printed ${printed}`);
    return performance.now() - started;
  };
  return { name, run };
}
