// Runs the benchmarks that are named, or all of them. docs/performance.md describes each.

import { rmSync } from "node:fs";
import { cpus } from "node:os";
import { approvals, steps, waiting } from "./agents.mjs";
import { gateway } from "./gateway.mjs";
import { killChildren, scratch } from "./measure.mjs";
import { preview } from "./preview.mjs";
import { status } from "./status.mjs";
import { idle, paint, stall } from "./window.mjs";

const benchmarks = {
  steps: ["Agent steps, 20 to a session", steps],
  approvals: ["Propose, approve, execute, answer", approvals],
  waiting: ["Sessions waiting for approval", waiting],
  status: ["Session status over HTTP", status],
  gateway: ["An allowed call through the MCP gateway", gateway],
  paint: ["First paint", paint],
  idle: ["The window's CPU", idle],
  stall: ["The window's longest stall", stall],
  preview: ["Previewing one row", preview],
};

process.on("SIGINT", () => process.exit(130));
process.on("exit", () => {
  killChildren();
  rmSync(scratch, { recursive: true, maxRetries: 3 });
});

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);
if (!names.every((name) => Object.hasOwn(benchmarks, name))) {
  console.error(`The benchmarks are: ${Object.keys(benchmarks).join(", ")}.`);
  process.exit(2);
}
console.log(`${cpus().length} cores of ${cpus()[0].model}; Node.js ${process.versions.node}`);
for (const name of names) {
  const [title, run] = benchmarks[name];
  console.log(`\n${title} (${name})`);
  await run();
}
