// Child processes, what they cost, and the table of results.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync, readFileSync, readdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const here = dirname(fileURLToPath(import.meta.url));
/** Holds the programs, in `bin` and `bench`. */
export const build = resolve(process.env.BELAY_BENCH_BUILD ?? `${here}/../../build`);
mkdirSync(`${build}/bench`, { recursive: true });
/** In the build folder rather than /tmp, which may be in memory, where a sync costs nothing. */
export const scratch = mkdtempSync(`${build}/bench/run-`);

const running = new Set();

/** A program with no keys in its environment, which is spoken to in lines. */
export class Child {
  constructor(program, args, environment = {}, options = {}) {
    const { PATH, DISPLAY, XAUTHORITY } = process.env;
    const env = {
      PATH, DISPLAY, XAUTHORITY, HOME: scratch, XDG_RUNTIME_DIR: scratch, LANG: "C.UTF-8",
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${scratch}/no-bus`, ...environment,
    };
    // A pipe would wake this process for each line of a server's log.
    this.log = `${mkdtempSync(`${scratch}/log-`)}/errors`;
    const errors = openSync(this.log, "w");
    this.process = spawn(program, args.map(String), { env, cwd: scratch, stdio: ["pipe", "pipe", errors], ...options });
    closeSync(errors);
    this.lines = createInterface(this.process.stdout)[Symbol.asyncIterator]();
    this.closed = once(this.process, "close").then(() => running.delete(this));
    running.add(this);
  }

  async line() {
    const { value, done } = await this.lines.next();
    if (!done) return value;
    await this.closed;
    throw new Error(`${this.process.spawnfile} ended early: ${readFileSync(this.log, "utf8").slice(-2000)}`);
  }

  ask(line) {
    this.process.stdin.write(`${line}\n`);
    return this.line();
  }

  /** The most that it has had resident. */
  get mebibytes() {
    return /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.process.pid}/status`, "utf8"))[1] / 1024;
  }

  /** The CPU time that it and its child processes have used, which Linux counts in hundredths of a second. */
  get cpuSeconds() {
    const ticksOf = (pid) => {
      const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
      const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
      return sum(fields.slice(11, 15).map(Number)) + sum(children.map(ticksOf));
    };
    return ticksOf(this.process.pid) / 100;
  }

  /** Its share of one core over the next seconds, in per cent. Its threads must outlast them. */
  async cpuPercent(seconds) {
    const tasks = `/proc/${this.process.pid}/task`;
    const read = () => new Map(readdirSync(tasks).map((id) => [id, parseInt(readFileSync(`${tasks}/${id}/schedstat`))]));
    const before = read();
    await sleep(seconds * 1000);
    const nanoseconds = sum([...read()].map(([id, total]) => total - (before.get(id) ?? 0)));
    return nanoseconds / seconds / 1e7;
  }

  async end(signal = "SIGTERM") {
    this.process.kill(signal);
    await this.closed;
  }
}

export function killChildren() {
  for (const child of running) child.process.kill("SIGKILL");
}

export async function until(what, condition, pause = 20) {
  for (const deadline = Date.now() + 300_000; Date.now() < deadline; await sleep(pause)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export const sum = (values) => values.reduce((total, value) => total + value, 0);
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
  const results = [];
  while (results.length < runs) results.push(await run());
  return median(results, (result) => result.seconds);
}

export const figure = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** The time that `work` takes, and the CPU time that it costs these programs. */
export async function timed(programs, work) {
  const cpuSeconds = () => sum(programs.map((program) => program.cpuSeconds));
  const [before, start] = [cpuSeconds(), performance.now()];
  await work();
  return { seconds: (performance.now() - start) / 1000, cpuSeconds: cpuSeconds() - before };
}

export const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`.replaceAll("  ", " "));

/** Prints a row of the table in docs/performance.md. `tenfold` is the figure at ten times the size. */
export function report({ work, ours, beside = "", target, met, tenfold }) {
  printRow(work, ours, beside, target ? `${target}: ${met ? "met" : "**missed**"}` : "", tenfold);
}
