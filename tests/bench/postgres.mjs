// A PostgreSQL server of the benchmarks' own, with its default settings, reachable only by a socket in its folder.

import { execFileSync, spawnSync } from "node:child_process";
import { chownSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { Child, until } from "./measure.mjs";

/** PostgreSQL refuses to run as root. */
const account = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};

export async function startPostgres() {
  const programs = `/usr/lib/postgresql/${Math.max(...readdirSync("/usr/lib/postgresql"))}/bin`;
  // On a disk, with a path that is short enough for a socket and that its account can reach.
  const folder = mkdtempSync("/var/tmp/belay-bench-");
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  if (account.uid) chownSync(folder, account.uid, account.gid);
  const options = { ...account, cwd: folder };
  execFileSync(`${programs}/initdb`, ["--no-sync", "--username=postgres", "--auth=trust", "--encoding=UTF8", "data"],
    { ...options, env: {} });
  const server = new Child(`${programs}/postgres`, ["-D", "data", "-k", folder, "--listen_addresses="], {}, options);
  const url = `postgresql://postgres@localhost/postgres?host=${folder}`;
  await until("PostgreSQL", () => spawnSync(`${programs}/pg_isready`, ["-h", folder], { env: {} }).status === 0);
  return {
    url,
    server,
    sql: (input) =>
      execFileSync(`${programs}/psql`, ["-XAtq", "-v", "ON_ERROR_STOP=1", url], { input, encoding: "utf8", env: {} }).trim(),
    end: () => server.end("SIGINT"),
  };
}
