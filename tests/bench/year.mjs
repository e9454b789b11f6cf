// A store after a year, for the figures in docs/retention.md: `node tests/bench/year.mjs [sqlite|postgres] [SESSIONS]`.
// It takes minutes, so `./dev bench` leaves it out.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { figure, inParallel, killChildren, median, scratch, until, upTo } from "./measure.mjs";
import { startPostgres } from "./postgres.mjs";
import { belay, makeWorkspace, serve, sql } from "./workspace.mjs";

const [kind = "sqlite", sessionCount = 8000] = process.argv.slice(2);
const mebibyte = 1 << 20;

const call = (id, name, given) => ({ id, type: "function", function: { name, arguments: JSON.stringify(given) } });
/** By the first word of the prompt. */
const replies = {
  filler: () => ({ content: randomBytes(5000).toString("hex") }),
  doomed: () => ({ content: `TRACE-${randomBytes(5000).toString("hex")}` }),
  waiting: (item) => ({ tool_calls: [call("c", "propose_action", { action: "take", params: { item } })] }),
};

async function startModel() {
  const server = createServer(async (request, response) => {
    const [, word, item] = /(filler|doomed|waiting) (\d+)/.exec(JSON.stringify((await json(request)).messages[1]));
    const message = replies[word](Number(item));
    response.writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ choices: [{ message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { base_url: `http://127.0.0.1:${server.address().port}/v1` };
}

process.on("SIGINT", () => process.exit(130));
process.on("exit", () => {
  killChildren();
  rmSync(scratch, { recursive: true, maxRetries: 3 });
});
const database = kind === "postgres" ? await startPostgres() : null;
const folder = makeWorkspace(2000, {
  sources: { shop: { url: "sqlite:shop.db", edits: true } },
  providers: { own: await startModel() },
  models: { fast: "own/any" },
  limits: { lock_seconds: 60, query_seconds: 60 },
  ...(database && { store: database.url }),
});
let { server, client } = await serve(folder);

const fetchPath = (path, method) => fetch(client.base + path, { method, headers: { ...client.headers, accept: "text/html" } });
const atRest = () => until("the sessions", async () => (await client.overview()).working_sessions === 0, 100);
const start = async (word, item = 0) => (await client.call("/sessions", { prompt: `${word} ${item}` })).id;
const inStore = (query) => database
  ? database.sql(query.replaceAll(/\b(removals|messages|counter)\b/g, "belay_store.belay_store_$1"))
  : sql(`${folder}/.belay/store.db`, query);
const storeMebibytes = () =>
  (database?.sql("SELECT pg_database_size(current_database())") ?? statSync(`${folder}/.belay/store.db`).size) / mebibyte;
const swept = () => until("the sweep", () => inStore("SELECT count(*) FROM removals") === "0", 200);

async function rejectWideRows() {
  const columns = upTo(40).map((number) => `c${number}`);
  sql(`${folder}/shop.db`, `
    CREATE TABLE wide (id INTEGER PRIMARY KEY, n INTEGER, ${columns.map((name) => `${name} TEXT`)});
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
    INSERT INTO wide SELECT i, 0, ${columns.map(() => "hex(randomblob(32))")} FROM n`);
  const before = storeMebibytes();
  const { id } = await client.call("/actions", { action: "edit_rows", params: { sql: "UPDATE wide SET n = n + 1" } });
  await client.call(`/actions/${id}/reject`, {});
  await swept();
  await sleep(3000);
  database?.sql("VACUUM");
  console.log(`A rejected change of 10,000 wide rows keeps ${figure(storeMebibytes() - before)} MiB.`);
}

/** Repeats a session's answer, which takes far less time than to have a model say it that often. */
const pad = (session, copies) => inStore(`
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${copies})
  INSERT INTO messages SELECT last + i, session, agent, origin, shared, tally, tool, record, provider_data
  FROM messages, counter, n WHERE session = '${session}' AND tally = 'answer';
  UPDATE counter SET last = last + ${copies}`);

let items = 0;
/** Sends Pause, Stop and Approve in turn for as long as `work` lasts, or until its 300 sessions are used up. */
async function probeDuring(name, work) {
  const waiting = [];
  for (const item of upTo(300).map(() => ++items)) {
    const { id } = await client.call("/actions", { action: "take", params: { item: 2000 - item + 1 } });
    waiting.push([await start("waiting", item), id]);
  }
  await atRest();
  const begun = performance.now();
  let seconds;
  const working = work().then(() => (seconds = (performance.now() - begun) / 1000));
  const waits = [];
  for (const [session, card] of waiting) {
    for (const path of [`/sessions/${session}/pause`, `/sessions/${session}/stop`, `/actions/${card}/approve`]) {
      const sent = performance.now();
      await client.call(path, {});
      waits.push(performance.now() - sent);
      await sleep(10);
    }
    if (seconds) break;
  }
  await working;
  await client.call("/workspace/stop", {});
  console.log(`${name}: ${figure(seconds)} s. ${waits.length} commands meanwhile waited ${figure(median(waits))} ms `
    + `at the median, ${figure(Math.max(...waits))} ms at most.`);
}

const deleting = (id) => async () => assert.equal((await fetchPath(`/sessions/${id}`, "DELETE")).status, 200);

await rejectWideRows();
const [small, large, ballast] = [await start("doomed"), await start("doomed"), await start("filler")];
await inParallel(Number(sessionCount), 8, (item) => start("filler", item).then(() => item % 200 || atRest()));
await atRest();
await server.end();
pad(large, 10_000);
pad(ballast, sessionCount * 10);
// A year's data would long be on disk, and would not be written out during the deletions.
database?.sql("VACUUM ANALYZE; CHECKPOINT");
({ server, client } = await serve(folder));
console.log(`With ${sessionCount} sessions the store has ${figure(storeMebibytes())} MiB.`);

const asked = performance.now();
const page = await (await fetchPath(`/${client.token}/`)).arrayBuffer();
console.log(`The tower page has ${figure(page.byteLength / 1000)} kB, and took ${figure(performance.now() - asked)} ms.`);

await probeDuring("Nothing is deleted", () => sleep(3000));
await probeDuring("A small session is deleted", deleting(small));
await probeDuring("The large session is deleted", deleting(large));
if (!database) assert.equal(spawnSync("grep", ["-rqF", "TRACE-", `${folder}/.belay`]).status, 1);
await server.end();
console.log(execFileSync(belay, ["audit", "verify", "-w", folder], { env: {}, encoding: "utf8" }));
await database?.end();
process.exit();
