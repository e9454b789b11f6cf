// Agents' steps, approvals, and sessions that wait, each beside LangGraph.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { build, figure, here, inParallel, judge, medianRun, reportOf, show, until, upTo } from "./measure.mjs";
import { belay, makeWorkspace, quantityOf, serve, valueIn } from "./workspace.mjs";

const stepsPerSession = 20;

const inBelay = (work, folder, count) => reportOf(`${build}/bench/bench_engine`, [work, folder, count]);
const inLangGraph = (synchronous) => (work, folder, count) =>
  reportOf(process.execPath, [`${here}/peers/langgraph.mjs`, work, folder, count, synchronous]);

/** Runs the work on each side, and lets `check` see that it was done. */
async function compare(work, unitsPerSession, factor, check) {
  const rateOf = async (label, side, sessions, runs) => {
    const report = await medianRun(runs, async () => {
      const folder = makeWorkspace(sessions + stepsPerSession);
      const run = await side(work, folder, sessions);
      check(run.answers, folder, sessions);
      if (side === inBelay) execFileSync(belay, ["audit", "verify", "-w", folder], { env: {} });
      return run;
    });
    const rate = (sessions * unitsPerSession) / report.seconds;
    show(`${label}, ${figure(sessions)} sessions`, `${figure(rate)} a second, ${figure(report.mebibytes)} MiB`);
    return rate;
  };
  const ours = await rateOf("Belay", inBelay, 100, 5);
  await rateOf("Belay", inBelay, 1000, 3);
  const theirs = await rateOf("LangGraph", inLangGraph("FULL"), 100, 3);
  const unsynced = await rateOf("LangGraph without syncs", inLangGraph("NORMAL"), 100, 3);
  judge(`${factor}x LangGraph`, `${figure(ours / theirs)}x (${figure(ours / unsynced)}x without its syncs)`,
    ours >= factor * theirs);
}

export function steps() {
  const sumFrom = (first) => upTo(stepsPerSession).reduce((sum, step) => sum + quantityOf(first + step - 1), 0);
  return compare("steps", stepsPerSession, 10, (answers, _, sessions) =>
    assert.deepEqual(answers.map(Number), upTo(sessions).map(sumFrom)));
}

export function approvals() {
  return compare("approvals", 1, 3, (answers, folder, sessions) => {
    assert.deepEqual(answers, Array(sessions).fill("executed"));
    assert.equal(valueIn(`${folder}/shop.db`, "SELECT count(*) FROM stock WHERE quantity = 999 + id % 7"), sessions);
  });
}

export async function waiting() {
  for (const [sessions, limit] of [[1000, 50], [10_000, 150]]) {
    const { server, client } = await serve(makeWorkspace(sessions));
    const start = performance.now();
    await inParallel(sessions, 16, (item) => client.call("/sessions", { prompt: `take item=${item}` }));
    await until("the cards", async () => (await client.call("/workspace")).overview.pending_actions === sessions);
    show(`Belay, ${figure(sessions)} sessions`, `all waiting after ${figure((performance.now() - start) / 1000)} s`);
    judge(`${figure(sessions)} in ${limit} MiB`, `${figure(server.mebibytes)} MiB`, server.mebibytes <= limit);
    await server.end();
  }
  const peer = await inLangGraph("FULL")("waiting", makeWorkspace(1000), 1000);
  assert.deepEqual(peer.answers, Array(1000).fill("waiting"));
  show("LangGraph, 1,000 sessions", `all waiting after ${figure(peer.seconds)} s, ${figure(peer.mebibytes)} MiB`);
}
