// A session's status over HTTP, beside FastAPI.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Child, figure, here, inParallel, judge, median, show, until, upTo } from "./measure.mjs";
import { makeWorkspace, serve } from "./workspace.mjs";

async function rateOf(label, base, token, session, connections) {
  const url = `${base}/sessions/${session.id}`;
  const authorization = `Bearer ${token}`;
  assert.deepEqual(await (await fetch(url, { headers: { authorization } })).json(), session);
  assert.equal((await fetch(url)).status, 401);
  const rate = median(upTo(3).map(() => {
    const options = ["-t1", `-c${connections}`, "-d2s", "-H", `Authorization: ${authorization}`];
    const report = execFileSync("wrk", [...options, url], { encoding: "utf8" });
    assert.doesNotMatch(report, /Non-2xx|Socket errors/);
    return Number(/Requests\/sec:\s*([\d.]+)/.exec(report)[1]);
  }));
  show(`${label}, ${connections} connections`, `${figure(rate)} a second`);
  return rate;
}

export async function status() {
  const { server, client } = await serve(makeWorkspace(100));
  await inParallel(100, 16, (item) => client.call("/sessions", { prompt: `take item=${item}` }));
  await until("the cards", async () => (await client.call("/workspace")).overview.pending_actions === 100);
  const [session] = (await client.call("/sessions")).sessions;
  const ours = await rateOf("Belay", client.base, client.token, session, 16);
  await rateOf("Belay", client.base, client.token, session, 160);
  await server.end();

  // Debian's packages are for its own Python, which need not be the first on the path.
  const peer = new Child("/usr/bin/python3", [`${here}/peers/status.py`, client.token, JSON.stringify(session)]);
  const theirs = await rateOf("FastAPI", `http://127.0.0.1:${await peer.line()}`, client.token, session, 16);
  await peer.end();
  judge("5x FastAPI", `${figure(ours / theirs)}x`, ours >= 5 * theirs);
}
