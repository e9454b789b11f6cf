// A call that a rule allows, through `belay mcp` and straight to the tool's server.

import assert from "node:assert/strict";
import { Child, figure, here, median, report, upTo } from "./measure.mjs";
import { belay, makeWorkspace, sql } from "./workspace.mjs";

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

async function throughBelay(calls) {
  const folder = makeWorkspace(1, { mcpServers: { echo }, rules: [{ tool: "echo__say", decision: "allow" }] });
  const time = await timeCalls(new Child(belay, ["mcp", "-w", folder]), "echo__say", calls);
  assert.equal(sql(`${folder}/.belay/store.db`, "SELECT count(*) FROM events WHERE type = 'action_executed'"), `${calls}`);
  return time;
}

export async function gateway() {
  report({
    work: "An allowed MCP call",
    ours: `${figure(await throughBelay(200))} ms`,
    beside: `Directly: ${figure(await timeCalls(new Child(echo.command, echo.args), "say", 200))} ms`,
    tenfold: `${figure(await throughBelay(2000))} ms`,
  });
}
