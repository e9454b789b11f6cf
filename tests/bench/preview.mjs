// The preview of a change to one row, as its table grows.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import Database from "better-sqlite3";
import { build, figure, judge, medianRun, reportOf, show, upTo } from "./measure.mjs";
import { makeWorkspace, quantityOf } from "./workspace.mjs";

const previews = 1000;

function bareMilliseconds(folder) {
  const shop = new Database(`${folder}/shop.db`);
  const start = performance.now();
  for (const item of upTo(previews))
    shop.exec(`BEGIN IMMEDIATE; UPDATE stock SET quantity = quantity - 1 WHERE id = ${item}; ROLLBACK`);
  const elapsed = performance.now() - start;
  shop.close();
  return elapsed / previews;
}

export async function preview() {
  const times = [];
  for (const rows of [1000, 1_000_000, 10_000_000]) {
    const folder = makeWorkspace(rows);
    const report = await medianRun(3, () => reportOf(`${build}/bench/bench_engine`, ["previews", folder, previews]));
    assert.deepEqual(report.answers, upTo(previews).map((item) => quantityOf(item) - 1));
    times.push((report.seconds * 1000) / previews);
    show(`${figure(rows)} rows`, `${figure(times.at(-1))} ms; the bare statement ${figure(bareMilliseconds(folder))} ms`);
    rmSync(folder, { recursive: true });
  }
  // Runs of the same size differ by up to a quarter, and reading the table would take hundreds of times as long.
  judge("no growth with the table", `${figure(times[1] / times[0])}x at 1,000,000 rows`, times[1] <= 1.25 * times[0]);
}
