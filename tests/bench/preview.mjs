// What changes of rows cost: one row among many rows or tables, a cascade, an import, and a very large card.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { figure, median, report, scratch, until, upTo } from "./measure.mjs";
import { startPostgres } from "./postgres.mjs";
import { belay, makeWorkspace, quantityOf, serve, sql } from "./workspace.mjs";

const limits = { proposal_rows: 100_000, query_seconds: 120, lock_seconds: 120 };
const workspaceOn = (url, items = 1) => makeWorkspace(items, { sources: { shop: { url, edits: true } }, limits });
const editOf = (statement) => ({ action: "edit_rows", params: { sql: statement } });

/** The numbers from 1 as the table `n`, in both databases' SQL. */
const counting = (count) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

async function startQuietPostgres() {
  const database = await startPostgres();
  database.sql("ALTER ROLE postgres SET client_min_messages = warning");
  return database;
}

async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of a proposal over HTTP, with its commit. `check` sees each card. */
async function proposalTime(folder, count, statementFor, check) {
  const { server, client } = await serve(folder);
  const times = [];
  for (const item of upTo(count))
    times.push(await millisecondsOf(async () => check(await client.call("/actions", editOf(statementFor(item))), item)));
  await server.end();
  rmSync(folder, { recursive: true });
  return median(times);
}

const takingTime = (folder, count) =>
  proposalTime(folder, count, (item) => `UPDATE stock SET quantity = quantity - 1 WHERE id = ${item}`,
    (card, item) => assert.equal(card.changes[0].after.quantity, quantityOf(item) - 1));

export async function preview() {
  const times = [];
  for (const rows of [1000, 1_000_000, 10_000_000]) times.push(await takingTime(workspaceOn("sqlite:shop.db", rows), 200));
  report({
    work: "Proposing one row of 1,000,000", ours: `${figure(times[1])} ms`, beside: `Of 1,000: ${figure(times[0])} ms`,
    // Runs of the same size differ by up to a quarter, and reading the table would take many times as long.
    target: "no growth", met: times[1] <= 1.25 * times[0], tenfold: `${figure(times[2])} ms`,
  });
}

export async function crowd() {
  const database = await startQuietPostgres();
  database.sql(`CREATE TABLE stock (id int PRIMARY KEY, name text NOT NULL, quantity int NOT NULL);
    ${counting(1000)} INSERT INTO stock SELECT i, 'Item ' || i, 1000 + i % 7 FROM n`);
  const times = [];
  for (const [first, last] of [[1, 0], [1, 1000], [1001, 10_000]]) {
    database.sql(`SET synchronous_commit = off;
      SELECT format('CREATE TABLE other%s (id int PRIMARY KEY, name varchar(80) NOT NULL, amount int,
                                           paid boolean DEFAULT false, made timestamptz)', i)
      FROM generate_series(${first}, ${last}) i \\gexec
      VACUUM ANALYZE pg_class, pg_attribute, pg_type, pg_index, pg_constraint, pg_attrdef, pg_depend`);
    times.push(await takingTime(workspaceOn(database.url), 21));
  }
  await database.end();
  const among = (time) => `${figure(time)} ms, ${figure(time / times[0])} times`;
  report({
    work: "One row on PostgreSQL, among 1,000 other tables", ours: among(times[1]), beside: `Alone: ${figure(times[0])} ms`,
    target: "under 1.5 times", met: times[1] < 1.5 * times[0], tenfold: among(times[2]),
  });
}

export async function cascade() {
  const results = [];
  const database = await startQuietPostgres();
  // A session reports its counts when it ends.
  const rowsScanned = async () => {
    await until("the sessions' ends", () =>
      database.sql("SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'") === "1");
    return Number(database.sql("SELECT seq_tup_read FROM pg_stat_user_tables WHERE relname = 'lines'"));
  };
  for (const rows of [500_000, 5_000_000]) {
    // Declaring the foreign key as NOT VALID spares only the check of the rows that were just made.
    database.sql(`DROP TABLE IF EXISTS lines, orders;
      CREATE UNLOGGED TABLE orders AS SELECT generate_series(1, ${rows / 5}) id;
      CREATE UNLOGGED TABLE lines AS SELECT i id, (i + 4) / 5 order_id FROM generate_series(1, ${rows}) i;
      ALTER TABLE orders ADD PRIMARY KEY (id); ALTER TABLE lines ADD PRIMARY KEY (id); CREATE INDEX ON lines (order_id);
      ALTER TABLE lines ADD FOREIGN KEY (order_id) REFERENCES orders ON DELETE CASCADE NOT VALID; ANALYZE orders, lines`);
    const before = await rowsScanned();
    const time = await proposalTime(workspaceOn(database.url), 5, (item) => `DELETE FROM orders WHERE id = ${item}`,
      (card) => assert.equal(card.summary, "1 row deleted from orders, 5 rows deleted from lines"));
    results.push({ time, scanned: ((await rowsScanned()) - before) / 5 });
  }
  await database.end();
  const text = ({ time, scanned }) => `${figure(time)} ms, reading ${figure(scanned)} of its rows in sequence`;
  report({
    work: "A five-row cascade in a table of 500,000, on PostgreSQL", ours: text(results[0]),
    target: "no scan", met: results.every(({ scanned }) => scanned < 100), tenfold: text(results[1]),
  });
}

/** The seconds that a whole `belay import` takes, which changes two columns of every row. */
async function importTime(folder, run, rows) {
  run(`DROP TABLE IF EXISTS parts; CREATE TABLE parts (sku text PRIMARY KEY, name text, price numeric(10, 2), since date);
    ${counting(rows)} INSERT INTO parts SELECT 'P' || i, 'Part ' || i, 1 + i / 100.0, '2025-01-01' FROM n; ANALYZE parts`);
  const lines = upTo(rows).map((item) => `P${item},Part ${item},${((1 + item / 100) * 1.07).toFixed(2)},2026-04-03`);
  writeFileSync(`${folder}/prices.csv`, ["sku,name,price,since", ...lines].join("\n"));
  const options = { cwd: folder, env: { HOME: scratch, LANG: "C.UTF-8" }, encoding: "utf8" };
  const time = await millisecondsOf(() => assert.match(
    execFileSync(belay, ["import", "prices.csv", "--table", "parts"], options),
    new RegExp(`Preview: ${rows.toLocaleString("en")} rows updated in parts`)));
  rmSync(folder, { recursive: true });
  return time / 1000;
}

export async function imports() {
  const database = await startQuietPostgres();
  for (const [name, url] of [["SQLite", "sqlite:shop.db"], ["PostgreSQL", database.url]]) {
    const times = [];
    for (const rows of [49_999, ...Array(5).fill(10_000)]) {
      const folder = workspaceOn(url);
      times.push(await importTime(folder, name === "SQLite" ? (text) => sql(`${folder}/shop.db`, text) : database.sql, rows));
    }
    const [largest, ...usual] = times;
    report({
      work: `Importing 10,000 changed rows into ${name}`,
      ours: `${figure(median(usual))} s; the slowest of five, ${figure(Math.max(...usual))} s`,
      target: "2 s", met: median(usual) < 2, tenfold: `${figure(largest)} s at a file's limit of 50,000 lines`,
    });
  }
  await database.end();
}

/** Gives only the start of the reply, since parsing all of it would keep this process from timing others. */
async function postForStart(client, path, body) {
  const options = { method: "POST", headers: { ...client.headers, "content-type": "application/json" } };
  const [reply] = await once(request(client.base + path, options).end(JSON.stringify(body)), "response");
  let start = "";
  for await (const bytes of reply) start += start.length < 10_000 ? bytes : "";
  assert.ok(reply.statusCode < 300, start);
  return start;
}

/** Proposes and approves a change to every row, while somebody else pauses and resumes a session. */
async function carryOutLarge(folder, run, rows, bytes) {
  run(`DROP TABLE IF EXISTS notes; CREATE TABLE notes (id integer PRIMARY KEY, name text, price integer, body text);
    ${counting(rows)} INSERT INTO notes SELECT i, 'Note ' || i, i, i || '${"x".repeat(bytes - 20)}' FROM n`);
  const { server, client } = await serve(folder);
  const { id: session } = await client.call("/sessions", { prompt: "take item=1" });
  await until("its card", async () => (await client.overview()).pending_actions === 1);
  let isBusy = true;
  const waits = [];
  const other = (async () => {
    for (; isBusy; await sleep(20))
      waits.push(await millisecondsOf(() => client.call(`/sessions/${session}/${waits.length % 2 ? "resume" : "pause"}`, {})));
  })();
  const time = await millisecondsOf(async () => {
    const [id] = /act_\w+/.exec(await postForStart(client, "/actions", editOf("UPDATE notes SET price = price + 1")));
    await postForStart(client, `/actions/${id}/approve`, {});
    await until("its execution", async () => (await client.call("/actions?status=executed")).actions.length === 1, 200);
  });
  isBusy = false;
  await other;
  const result = { seconds: time / 1000, mebibytes: server.mebibytes, wait: Math.max(...waits) };
  await server.end();
  assert.equal(Number(run("SELECT count(*) FROM notes WHERE price = id + 1")), rows);
  execFileSync(belay, ["audit", "verify", "-w", folder], { env: {} });
  rmSync(folder, { recursive: true });
  return result;
}

export async function large() {
  const database = await startQuietPostgres();
  database.sql("CREATE TABLE stock (id int PRIMARY KEY, quantity int); INSERT INTO stock VALUES (1, 1)");
  const text = ({ seconds, mebibytes, wait }) =>
    `${figure(seconds)} s, ${figure(mebibytes)} MiB; others wait at most ${figure(wait)} ms`;
  const carryOut = (url, count, width) => {
    const folder = workspaceOn(url);
    return carryOutLarge(folder, url === database.url ? database.sql : (input) => sql(`${folder}/shop.db`, input), count, width);
  };
  // A change may hold 64 MiB, counting its rows before and after, so ten times as many rows of 1 kB are refused.
  const [rows, bytes] = [50_000, 600];
  for (const [name, url] of [["SQLite", "sqlite:shop.db"], ["PostgreSQL", database.url]]) {
    const [usual, larger] = [await carryOut(url, 10_000, 1000), await carryOut(url, rows, bytes)];
    report({
      work: `Proposing and approving 10,000 rows of 1 kB in ${name}`, ours: text(usual),
      target: "120 MiB, 100 ms", met: usual.mebibytes <= 120 && Math.max(usual.wait, larger.wait) <= 100,
      tenfold: `${figure(rows)} rows of ${bytes} B, near the limit: ${text(larger)}`,
    });
  }
  await database.end();
}
