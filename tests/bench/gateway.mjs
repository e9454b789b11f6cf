// A call that a rule allows, through `belay mcp` and straight to the tool's server.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { Child, figure, here, judge, median, scratch, show, upTo } from "./measure.mjs";
import { belay, makeWorkspace, valueIn } from "./workspace.mjs";

const echo = { command: process.execPath, args: [`${here}/peers/echo.mjs`] };

/** The median time of a call, in milliseconds. */
async function timeCalls(server, tool, calls) {
  const ask = async (id, method, params) => {
    let reply = JSON.parse(await server.ask(JSON.stringify({ jsonrpc: "2.0", id, method, params })));
    while (reply.id !== id) reply = JSON.parse(await server.line());
    return reply.result;
  };
  const clientInfo = { name: "bench", version: "1" };
  await ask(0, "initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  server.process.stdin.write('{"jsonrpc": "2.0", "method": "notifications/initialized"}\n');
  const times = [];
  for (const id of upTo(calls)) {
    const start = performance.now();
    const result = await ask(id, "tools/call", { name: tool, arguments: { text: `Call ${id}` } });
    times.push(performance.now() - start);
    assert.deepEqual(result.content, [{ type: "text", text: `Call ${id}` }]);
  }
  await server.end();
  return median(times);
}

async function throughBelay(parent, calls) {
  const folder = makeWorkspace(1, { mcpServers: { echo }, rules: [{ tool: "echo__say", decision: "allow" }] }, parent);
  const time = await timeCalls(new Child(belay, ["mcp", "-w", folder]), "echo__say", calls);
  assert.equal(valueIn(`${folder}/.belay/store.db`, "SELECT count(*) FROM events WHERE type = 'action_executed'"), calls);
  return time;
}

export async function gateway() {
  const direct = await timeCalls(new Child(echo.command, echo.args), "say", 500);
  show("Directly, 500 calls", `${figure(direct)} ms each`);
  show("Through Belay, 500 calls", `${figure(await throughBelay(scratch, 500))} ms each`);

  // The same commits on a file system in memory, where a sync takes no time.
  const memory = mkdtempSync("/dev/shm/belay-bench-");
  try {
    const unsynced = await throughBelay(memory, 500);
    show("The same with the store in memory, 500 calls", `${figure(unsynced)} ms each`);
    show("The same with the store in memory, 5,000 calls", `${figure(await throughBelay(memory, 5000))} ms each`);
    judge("adds at most 1 ms, plus its syncs", `${figure(unsynced - direct)} ms`, unsynced - direct <= 1);
  } finally {
    rmSync(memory, { recursive: true });
  }
}
