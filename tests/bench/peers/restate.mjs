// A Restate server with its worker. It syncs its log, listens only on loopback and sends no telemetry.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { Child, here, scratch, until } from "../measure.mjs";
import { Client } from "../workspace.mjs";

const program = `${here}/node_modules/@restatedev/restate-server-linux-${process.arch}/bin/restate-server`;

async function freeAddresses(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const addresses = servers.map((server) => `127.0.0.1:${server.address().port}`);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return addresses;
}

export async function startRestate() {
  // No setting keeps it from asking GitHub for its latest release.
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "Restate needs a network of its own, as ./dev bench makes.");
  assert(parseInt(process.versions.node) >= 22, "Restate's SDK needs Node.js 22.");
  const home = mkdtempSync(`${scratch}/restate-`);
  const [node, admin, ingress] = await freeAddresses(3);
  const listening = (address) =>
    `listen-mode = "tcp"\nbind-address = "${address}"\nadvertised-address = "http://${address}"`;
  writeFileSync(`${home}/restate.toml`, `
    disable-telemetry = true
    log-filter = "error"
    base-dir = "${home}"
    ${listening(node)}
    [admin]
    ${listening(admin)}
    [ingress]
    ${listening(ingress)}
    [log-server]
    rocksdb-disable-wal-fsync = false`);
  const server = new Child(program, ["--no-logo", "--config-file", `${home}/restate.toml`], { HOME: home });
  const worker = new Child(process.execPath, [`${here}/peers/restate_worker.mjs`], { RESTATE_LOGGING: "ERROR" });
  const uri = `http://127.0.0.1:${await worker.line()}`;
  const client = new Client(`http://${ingress}`);
  await until("Restate", () => new Client(`http://${admin}`).call("/deployments", { uri }).catch(() => false), 200);
  await until("its service", () => client.call("/steps/run", { count: 1 }).catch(() => false), 200);
  const programs = [server, worker];
  return { client, programs, end: () => Promise.all(programs.map((child) => child.end("SIGKILL"))) };
}
