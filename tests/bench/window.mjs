// The real desktop: its first paint, what it costs while nothing happens, and how it keeps up when much does.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startBelay, stepInBelay } from "./agents.mjs";
import { Child, build, figure, inParallel, medianRun, report, until, upTo } from "./measure.mjs";
import { startSlowModel } from "./peers/models.mjs";
import { Client, makeWorkspace, serve, sql } from "./workspace.mjs";

async function openWindow(program, args) {
  const window = new Child(program, args, { QT_PLUGIN_PATH: `${build}/bench`, QT_QPA_GENERIC_PLUGINS: "watch" });
  assert.equal(await window.line(), "painted");
  return window;
}

const openDesktop = (folder) => openWindow(`${build}/bin/belay-desktop`, ["-w", folder]);

/** A workspace in which 100 sessions have really run, a day ago. */
async function usedWorkspace(config) {
  const belay = await startBelay(config);
  await stepInBelay(belay, 100);
  await belay.end();
  sql(`${belay.folder}/.belay/store.db`,
    "UPDATE sessions SET updated = strftime('%Y-%m-%dT%H:%M:%fZ', updated, '-1 day')");
  return belay.folder;
}

/** Copies the events and the sessions until there are enough. The copies' hashes are wrong, which no paint reads. */
function growStore(folder, events) {
  const store = `${folder}/.belay/store.db`;
  const steps = [];
  for (let have = Number(sql(store, "SELECT max(seq) FROM events")); have < events; have *= 2) {
    steps.push(`
      INSERT INTO sessions SELECT number + last, id || '-${have}', live, updated, channel, status, turns,
        json_set(record, '$.id', id || '-${have}', '$.number', number + last) FROM sessions, counter;
      UPDATE counter SET last = last * 2;
      INSERT INTO events SELECT NULL, time, type, severity, actor, session || '-${have}', action, summary, details, hash
      FROM events LIMIT ${events - have};`);
  }
  sql(store, `PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000;
    PRAGMA temp_store = MEMORY; ${steps.join("")} PRAGMA journal_mode = WAL`);
}

const timeAndMemory = ({ seconds, mebibytes }) => `${figure(seconds)} s, ${figure(mebibytes)} MiB`;

export async function paint() {
  const measure = (open) => medianRun(7, async () => {
    const start = performance.now();
    const window = await open();
    const seconds = (performance.now() - start) / 1000;
    assert.notEqual(await window.ask("last activity"), "");
    const mebibytes = window.mebibytes;
    await window.end();
    return { seconds, mebibytes };
  });
  const bare = await measure(() => openWindow(`${build}/bench/bench_bare`, []));
  const folder = await usedWorkspace();
  growStore(folder, 1_000_000);
  const ours = await measure(() => openDesktop(folder));
  growStore(folder, 10_000_000);
  const tenfold = await measure(() => openDesktop(folder));
  rmSync(folder, { recursive: true });
  report({
    work: "First paint, 1,000,000 events stored",
    ours: timeAndMemory(ours),
    beside: `A bare window: ${timeAndMemory(bare)}`,
    target: "3x, 120 MiB",
    met: ours.seconds <= 3 * bare.seconds && ours.mebibytes <= 120,
    tenfold: timeAndMemory(tenfold),
  });
}

/** From going to the inbox until the card's rows are on the screen. */
async function openingOf(rows) {
  const sources = { shop: { url: "sqlite:shop.db", edits: true } };
  const folder = makeWorkspace(rows, { sources, limits: { proposal_rows: rows, query_seconds: 120, lock_seconds: 120 } });
  const { server, client } = await serve(folder);
  const edit = { action: "edit_rows", params: { sql: "UPDATE stock SET quantity = quantity + 1" } };
  assert.equal((await client.call("/actions", edit)).change_count, rows);
  await server.end();
  return timeAndMemory(await medianRun(3, async () => {
    const window = await openDesktop(folder);
    const start = performance.now();
    assert.equal(await window.ask("card"), "painted");
    const result = { seconds: (performance.now() - start) / 1000, mebibytes: window.mebibytes };
    await window.end();
    return result;
  }));
}

export async function card() {
  report({ work: "Opening a card of 10,000 rows", ours: await openingOf(10_000), tenfold: await openingOf(100_000) });
}

/** Gives `work` a desktop, and a way to have that many agents wait on the slow model, with the newest in view. */
async function withDesktop(work) {
  const model = await startSlowModel();
  const folder = await usedWorkspace({ providers: { slow: model.provider } });
  writeFileSync(`${folder}/agents/clerk.json`, JSON.stringify({ add_base_tools: false, tools: ["run_sql"] }));
  const window = await openDesktop(folder);
  const client = Client.of(folder);
  const haveStreams = async (count) => {
    await inParallel(count - model.streams.size, 16, () => client.call("/sessions", { prompt: "Go.", model: "slow/one" }));
    await until("the streams", () => model.streams.size === count);
    // The tower lists a session a moment after its stream has begun.
    await until("the newest in view", async () => {
      await window.ask("click towerTree");
      model.say("Begun. ");
      await sleep(200);
      return (await window.ask("last transcript")).includes("Begun.");
    });
  };
  const result = await work({ window, client, model, haveStreams });
  await window.end();
  model.close();
  return result;
}

export function idle() {
  return withDesktop(async ({ window, haveStreams }) => {
    const settledCpu = () => sleep(2000).then(() => window.cpuPercent(5));
    const atRest = await settledCpu();
    await haveStreams(50);
    const waiting = await settledCpu();
    await haveStreams(500);
    report({
      work: "The window's CPU: idle, and with 50 agents waiting on a model",
      ours: `${figure(atRest)}%, ${figure(waiting)}%`,
      target: "0.3%, 2%",
      met: atRest <= 0.3 && waiting <= 2,
      tenfold: `${figure(await settledCpu())}%`,
    });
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

    return { stall, rate };
  });
}

export async function stall() {
  const text = (result) => `${result.stall} ms at ${figure(result.rate)}/s`;
  const ours = await stallWith(20, 1000);
  report({
    work: "Its longest stall, with 20 streams and 1,000 events a second",
    ours: text(ours),
    target: "50 ms",
    met: ours.stall <= 50 && ours.rate >= 1000,
    tenfold: text(await stallWith(200, 10_000)),
  });
}
