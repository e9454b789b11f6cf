// Runs the benchmarks that are named, or all of them, and prints the table of docs/performance.md.

import { rmSync } from "node:fs";
import { cpus } from "node:os";
import { approvals, postgres, steps } from "./agents.mjs";
import { gateway } from "./gateway.mjs";
import { figure, killChildren, printRow, scratch } from "./measure.mjs";
import * as previews from "./preview.mjs";
import { status } from "./status.mjs";
import { waiting } from "./waiting.mjs";
import { card, idle, paint, stall } from "./window.mjs";

const benchmarks = { steps, approvals, postgres, waiting, status, gateway, ...previews, paint, card, idle, stall };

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
console.log(`${cpus().length} cores of ${cpus()[0].model}; Node.js ${process.versions.node}\n`);
printRow("Work", "Belay", "Beside it", "Target", "At ten times the size");
console.log("|---|---|---|---|---|");
const times = [];
for (const name of names) {
  const start = performance.now();
  // One that fails should not cost the figures of the rest.
  await benchmarks[name]().catch((failure) => {
    console.error(`The benchmark ${name} failed:`, failure);
    killChildren();
    process.exitCode = 1;
  });
  times.push(`${name} ${figure((performance.now() - start) / 1000)} s`);
}
console.log(`\nThey took: ${times.join(", ")}.`);
process.exit();
