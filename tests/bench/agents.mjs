// Agents' steps and approvals in a real `belay serve`, whose model is an HTTP service, beside Restate and DBOS.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { Child, figure, here, inParallel, median, report, sum, timed, until, upTo } from "./measure.mjs";
import { startInstantModel, stepsPerSession } from "./peers/models.mjs";
import { startRestate } from "./peers/restate.mjs";
import { startPostgres } from "./postgres.mjs";
import { belay, makeWorkspace, quantityOf, serve, sql } from "./workspace.mjs";

const rounds = 5;

/**
 * Has a side, which it then ends, run sessions: 100 at once to warm up, the median of several such rounds, and 1,000.
 * Gives each size's rate, and its CPU seconds for 1,000 units.
 */
async function measure(side, unitsPerSession, run) {
  const round = async (sessions) => {
    let check;
    const { seconds, cpuSeconds } = await timed(side.programs, async () => (check = await run(side, sessions)));
    await check?.();
    const units = sessions * unitsPerSession;
    return { rate: units / seconds, cpu: (1000 * cpuSeconds) / units };
  };
  await round(100);
  const results = [];
  while (results.length < rounds) results.push(await round(100));
  const tenfold = await round(1000);
  await side.end();
  return { rate: median(results.map(({ rate }) => rate)), cpu: median(results.map(({ cpu }) => cpu)), tenfold };
}

export async function startBelay(config = {}) {
  const model = await startInstantModel();
  const folder = makeWorkspace(5000, { ...config, providers: { ...config.providers, instant: model.provider } });
  const { server, client } = await serve(folder);
  const end = async () => {
    await server.end();
    model.close();
    execFileSync(belay, ["audit", "verify", "-w", folder], { env: {} });
  };
  return { folder, client, model, programs: [server], end };
}

/** Starts a session for each of the next items. Gives their ids once all have ended. */
async function runSessions({ client, model }, name, sessions) {
  const ids = [];
  const before = model.answers;
  await inParallel(sessions, 100, async (item) => {
    ids[item - 1] = (await client.call("/sessions", { prompt: `${before + item}`, model: `instant/${name}` })).id;
  });
  await until("the sessions", async () =>
    model.answers === before + sessions && !(await client.overview()).working_sessions, 2);
  return ids;
}

async function answersOf(client, ids) {
  const answers = [];
  for (const id of ids) answers.push((await client.call(`/sessions/${id}`)).answer);
  return answers;
}

/** Like each of these runs, it may return a function that checks its work, outside the time. */
export async function stepInBelay(side, sessions) {
  const before = side.model.answers;
  const ids = await runSessions(side, "reader", sessions);
  const sumFrom = (first) => `${sum(upTo(stepsPerSession).map((step) => quantityOf(before + first + step - 1)))}`;
  return async () => assert.deepEqual(await answersOf(side.client, ids), upTo(sessions).map(sumFrom));
}

const stepInRestate = ({ client }, sessions) => inParallel(sessions, sessions, async () =>
  assert.equal(await client.call("/steps/run", { count: stepsPerSession }), stepsPerSession));

async function approveInBelay(side, sessions) {
  const { client, folder } = side;
  const stock = () => Number(sql(`${folder}/shop.db`, "SELECT sum(quantity - 1000 - id % 7) FROM stock"));
  const replies = [];
  const feed = await client.listen((event) => {
    if (event.type === "action_proposed") replies.push(client.call(`/actions/${event.action_id}/approve`, {}));
  });
  const ids = await runSessions(side, "taker", sessions);
  await Promise.all(replies);
  feed.terminate();
  return async () => {
    assert.deepEqual(await answersOf(client, ids), Array(sessions).fill("executed"));
    const executed = sql(`${folder}/.belay/store.db`, "SELECT count(*) FROM events WHERE type = 'action_executed'");
    assert.equal(-stock(), Number(executed));
  };
}

const approveInRestate = ({ client }, sessions) => inParallel(sessions, sessions, async () => {
  const workflow = `approval/${randomUUID()}`;
  await client.call(`/${workflow}/run/send`, {});
  await client.call(`/${workflow}/approve`, {});
  assert.equal(await client.call(`/restate/workflow/${workflow}/attach`), "executed");
});

export async function steps() {
  const ours = await measure(await startBelay(), stepsPerSession, stepInBelay);
  const theirs = await measure(await startRestate(), stepsPerSession, stepInRestate);
  report({
    work: "CPU for 1,000 steps, 100 sessions of 20",
    ours: `${figure(ours.cpu)} s`,
    beside: `Restate: ${figure(theirs.cpu)} s`,
    target: "no more",
    met: ours.cpu <= theirs.cpu,
    tenfold: `${figure(ours.tenfold.cpu)} s beside ${figure(theirs.tenfold.cpu)}`,
  });
}

function reportRates(work, ours, peer, theirs, factor) {
  report({
    work,
    ours: `${figure(ours.rate)}/s`,
    beside: `${peer}: ${figure(theirs.rate)}/s`,
    target: factor > 1 ? `${factor}x` : "ahead",
    met: ours.rate >= factor * theirs.rate,
    tenfold: `${figure(ours.tenfold.rate)}/s beside ${figure(theirs.tenfold.rate)}`,
  });
}

export async function approvals() {
  const ours = await measure(await startBelay(), 1, approveInBelay);
  const theirs = await measure(await startRestate(), 1, approveInRestate);
  reportRates("Propose, approve, execute, answer; 100 at once", ours, "Restate", theirs, 2.5);
}

export async function postgres() {
  const database = await startPostgres();
  const ours = await measure(await startBelay({ store: database.url }), stepsPerSession, stepInBelay);
  const dbos = new Child(process.execPath, [`${here}/peers/dbos.mjs`, database.url, stepsPerSession]);
  const theirs = await measure({ programs: [dbos], end: () => dbos.end() }, stepsPerSession, async (_, sessions) =>
    assert.equal(Number(await dbos.ask(sessions)), sessions * stepsPerSession));
  await database.end();
  reportRates("Steps with the store on PostgreSQL", ours, "DBOS", theirs, 1);
}
