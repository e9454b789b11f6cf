// Child processes, what they cost, and the table of results.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const here = dirname(fileURLToPath(import.meta.url));
export const build = `${here}/../../build`;
/** In the build folder rather than /tmp, which may be in memory, where a sync costs nothing. */
export const scratch = mkdtempSync(`${build}/bench/run-`);

const running = new Set();

/** A program with no keys in its environment, which is spoken to in lines. */
export class Child {
  constructor(program, args, environment = {}) {
    const { PATH, DISPLAY, XAUTHORITY } = process.env;
    const env = {
      PATH, DISPLAY, XAUTHORITY, HOME: scratch, XDG_RUNTIME_DIR: scratch, LANG: "C.UTF-8",
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${scratch}/no-bus`, ...environment,
    };
    this.process = spawn(program, args.map(String), { env, stdio: ["pipe", "pipe", "pipe"] });
    this.errors = "";
    this.process.stderr.on("data", (bytes) => (this.errors += bytes));
    this.lines = createInterface(this.process.stdout)[Symbol.asyncIterator]();
    this.closed = once(this.process, "close").then(() => running.delete(this));
    running.add(this);
  }

  async line() {
    const { value, done } = await this.lines.next();
    if (!done) return value;
    await this.closed;
    throw new Error(`${this.process.spawnfile} ended early: ${this.errors}`);
  }

  ask(line) {
    this.process.stdin.write(`${line}\n`);
    return this.line();
  }

  /** The most that it has had resident. */
  get mebibytes() {
    return /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.process.pid}/status`, "utf8"))[1] / 1024;
  }

  /** Its share of one core over the next seconds, in per cent. Its threads must outlast them. */
  async cpuPercent(seconds) {
    const tasks = `/proc/${this.process.pid}/task`;
    const read = () => new Map(readdirSync(tasks).map((id) => [id, parseInt(readFileSync(`${tasks}/${id}/schedstat`))]));
    const before = read();
    await sleep(seconds * 1000);
    const nanoseconds = [...read()].reduce((sum, [id, total]) => sum + total - (before.get(id) ?? 0), 0);
    return nanoseconds / seconds / 1e7;
  }

  async end() {
    this.process.kill();
    await this.closed;
  }
}

export function killChildren() {
  for (const child of running) child.process.kill("SIGKILL");
}

/** Runs a program that prints one line of JSON and then waits, and adds its memory to that. */
export async function reportOf(program, args) {
  const child = new Child(program, args);
  const report = { ...JSON.parse(await child.line()), mebibytes: child.mebibytes };
  await child.end();
  return report;
}

export async function until(what, condition) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** Calls `work` for 1 to `count`, at most `width` at a time. */
export async function inParallel(count, width, work) {
  let next = 0;
  await Promise.all(upTo(width).map(async () => {
    while (next < count) await work(++next);
  }));
}

export const median = (values, key = (value) => value) =>
  [...values].sort((left, right) => key(left) - key(right))[Math.floor(values.length / 2)];

/** The run whose `seconds` are the median. */
export async function medianRun(runs, run) {
  const reports = [];
  while (reports.length < runs) reports.push(await run());
  return median(reports, (report) => report.seconds);
}

export const figure = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export function show(label, text) {
  console.log(`  ${label.padEnd(52)}${text}`);
}

export function judge(target, measured, met) {
  show(`Target: ${target}`, `${measured}  ${met ? "met" : "MISSED"}`);
}
