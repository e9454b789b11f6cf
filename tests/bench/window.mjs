// The real desktop: its first paint, what it costs while nothing happens, and how it keeps up when much does.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { Child, build, figure, inParallel, judge, medianRun, reportOf, show, until, upTo } from "./measure.mjs";
import { startSlowModel } from "./peers/slow_model.mjs";
import { Client, makeWorkspace } from "./workspace.mjs";

async function openWindow(program, args) {
  const window = new Child(program, args, { QT_PLUGIN_PATH: `${build}/bench`, QT_QPA_GENERIC_PLUGINS: "watch" });
  assert.equal(await window.line(), "painted");
  return window;
}

const openDesktop = (folder) => openWindow(`${build}/bin/belay-desktop`, ["-w", folder]);

/** A workspace in which 100 sessions have really run, a day ago. */
async function usedWorkspace(config) {
  const folder = makeWorkspace(1000, config);
  await reportOf(`${build}/bench/bench_engine`, ["steps", folder, 100]);
  const store = new Database(`${folder}/.belay/store.db`);
  store.exec("UPDATE sessions SET updated = strftime('%Y-%m-%dT%H:%M:%fZ', updated, '-1 day')");
  store.close();
  return folder;
}

/** Copies the events and the sessions until there are enough. The copies' hashes are wrong, which no paint reads. */
function growStore(folder, events) {
  const store = new Database(`${folder}/.belay/store.db`);
  store.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000");
  const count = store.prepare("SELECT max(seq) FROM events").pluck();
  const copySessions = store.prepare(`
    INSERT INTO sessions SELECT number + :shift, id || :suffix, live, updated, channel, status, turns,
      json_set(record, '$.id', id || :suffix, '$.number', number + :shift) FROM sessions`);
  const copyEvents = store.prepare(`
    INSERT INTO events SELECT NULL, time, type, severity, actor, session || :suffix, action, summary, details, hash
    FROM events LIMIT :limit`);
  for (let have = count.get(); have < events; have = count.get()) {
    const shift = BigInt(store.prepare("SELECT max(number) FROM sessions").pluck().get());
    copySessions.run({ shift, suffix: `-${have}` });
    copyEvents.run({ suffix: `-${have}`, limit: events - have });
  }
  store.exec("UPDATE counter SET last = max(last, (SELECT max(number) FROM sessions)); PRAGMA journal_mode = WAL");
  store.close();
}

export async function paint() {
  const measure = async (label, open) => {
    const report = await medianRun(7, async () => {
      const start = performance.now();
      const window = await open();
      const seconds = (performance.now() - start) / 1000;
      assert.notEqual(await window.ask("last activity"), "");
      const mebibytes = window.mebibytes;
      await window.end();
      return { seconds, mebibytes };
    });
    show(label, `${figure(report.seconds)} s, ${figure(report.mebibytes)} MiB`);
    return report;
  };
  const bare = await measure("A bare Qt window", () => openWindow(`${build}/bench/bench_bare`, []));
  const folder = await usedWorkspace();
  growStore(folder, 1_000_000);
  const ours = await measure("Belay, 1,000,000 events", () => openDesktop(folder));
  growStore(folder, 10_000_000);
  await measure("Belay, 10,000,000 events", () => openDesktop(folder));
  rmSync(folder, { recursive: true });
  judge("within 3x of the bare window", `${figure(ours.seconds / bare.seconds)}x`, ours.seconds <= 3 * bare.seconds);
  judge("120 MiB", `${figure(ours.mebibytes)} MiB`, ours.mebibytes <= 120);
}

/** Gives `work` a desktop, and a way to have that many agents wait on the slow model, with the newest in view. */
async function withDesktop(work) {
  const model = await startSlowModel();
  const folder = await usedWorkspace({ providers: { slow: model.provider } });
  writeFileSync(`${folder}/agents/clerk.json`, JSON.stringify({ add_base_tools: false, tools: ["run_sql"] }));
  const window = await openDesktop(folder);
  const client = new Client(folder);
  const haveStreams = async (count) => {
    await inParallel(count - model.streams.size, 16, () => client.call("/sessions", { prompt: "Go.", model: "slow/one" }));
    await until("the streams", () => model.streams.size === count);
    await window.ask("click towerTree");
  };
  await work({ window, client, model, haveStreams });
  await window.end();
  model.close();
}

export function idle() {
  return withDesktop(async ({ window, haveStreams }) => {
    const settledCpu = () => sleep(2000).then(() => window.cpuPercent(10));
    const atRest = await settledCpu();
    judge("0.3% of a core when idle", `${figure(atRest)}%`, atRest <= 0.3);
    await haveStreams(50);
    const waiting = await settledCpu();
    judge("2% with 50 agents waiting on a model", `${figure(waiting)}%`, waiting <= 2);
    await haveStreams(500);
    show("With 500", `${figure(await settledCpu())}%`);
  });
}

/** For ten seconds the streams get 50 words a second each, while other agents answer questions to make events. */
function stallWith(streams, eventsPerSecond) {
  const eventsPerQuestion = 5;
  const question = "select count(*) from stock";
  return withDesktop(async ({ window, client, model, haveStreams }) => {
    const clerks = [];
    await inParallel(eventsPerSecond / 5, 16, async () =>
      clerks.push((await client.call("/sessions", { agents: ["clerk"] })).id));
    await haveStreams(streams);
    const lastEvent = async () => (await client.call("/audit?order=newest&limit=1")).events[0].seq;
    const [firstEvent, start] = [await lastEvent(), performance.now()];
    const elapsed = () => (performance.now() - start) / 1000;

    await window.ask("stall");
    let words = 0;
    const talking = setInterval(() => model.say(`word${++words}${words % 40 === 0 ? ".\n\n" : " "}`), 20);
    let asked = 0;
    await Promise.all(upTo(32).map(async () => {
      while (elapsed() < 10) {
        // A little more than the rate, so that the last ones under way cannot bring it below.
        const due = (++asked * eventsPerQuestion) / eventsPerSecond / 1.03;
        const clerk = clerks[asked % clerks.length];
        await sleep(Math.max(0, due - elapsed()) * 1000);
        await client.call(`/sessions/${clerk}/messages`, { text: question });
      }
    }));
    const stall = Number(await window.ask("stall"));
    const rate = ((await lastEvent()) - firstEvent) / elapsed();
    clearInterval(talking);
    await until("the last word", async () => (await window.ask("last transcript")).includes(`word${words}`));

    show(`${streams} streams and ${figure(rate)} events a second`, `${stall} ms, ${figure(window.mebibytes)} MiB`);
    if (streams === 20) judge("50 ms at 1,000 events a second", `${stall} ms`, stall <= 50 && rate >= eventsPerSecond);
  });
}

export async function stall() {
  await stallWith(20, 1000);
  await stallWith(200, 10_000);
}
