// The Heist API's status route, beside FastAPI.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Child, figure, here, inParallel, median, report, upTo } from "./measure.mjs";
import { Client, makeWorkspace, serve } from "./workspace.mjs";

const path = "/api/heist/h1/status";

/** Requests a second, with 16 connections and with 160. */
async function ratesOf(client, expected) {
  assert.deepEqual(await client.call(path), expected);
  assert.equal((await fetch(client.base + path)).status, 401);
  const rateWith = (connections) => {
    const options = ["-t1", `-c${connections}`, "-d2s", "-H", `Authorization: Bearer ${client.token}`];
    const printed = execFileSync("wrk", [...options, client.base + path], { encoding: "utf8" });
    assert.doesNotMatch(printed, /Non-2xx|Socket errors/);
    return Number(/Requests\/sec:\s*([\d.]+)/.exec(printed)[1]);
  };
  return [median(upTo(3).map(() => rateWith(16))), rateWith(160)];
}

export async function status() {
  const { server, client } = await serve(makeWorkspace(1));
  await inParallel(100, 16, (number) => client.call("/api/heist/start",
    { session_id: `h${number}`, agents: ["planner", "hacker", "safecracker"], config: { external: true } }));
  const expected = await client.call(path);
  const ours = await ratesOf(client, expected);
  await server.end();

  // Debian's packages are for its own Python, which need not be the first on the path.
  const peer = new Child("/usr/bin/python3", [`${here}/peers/status.py`, client.token, JSON.stringify(expected)]);
  const theirs = await ratesOf(new Client(`http://127.0.0.1:${await peer.line()}`, client.token), expected);
  await peer.end();
  report({
    work: "The Heist status route",
    ours: `${figure(ours[0])}/s`,
    beside: `FastAPI: ${figure(theirs[0])}/s`,
    target: "4x",
    met: ours[0] >= 4 * theirs[0],
    tenfold: `${figure(ours[1])}/s beside ${figure(theirs[1])}`,
  });
}
