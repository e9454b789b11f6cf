// The memory of sessions that wait for approval, in a real `belay serve` with the offline model.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { figure, inParallel, report, scratch, until } from "./measure.mjs";
import { belay, makeWorkspace, serve } from "./workspace.mjs";

async function measure(work, folder, promptFor, sessions, limit) {
  const { server, client } = await serve(folder);
  let started = 0;
  const mebibytesWith = async (count) => {
    await inParallel(count - started, 16, () => client.call("/sessions", { prompt: promptFor(++started) }));
    await until("the cards", async () => (await client.overview()).pending_actions === count);
    return server.mebibytes;
  };
  const [ours, tenfold] = [await mebibytesWith(sessions), await mebibytesWith(10 * sessions)];
  await server.end("SIGKILL");
  rmSync(folder, { recursive: true });
  report({ work, ours: `${figure(ours)} MiB`, target: `${limit} MiB`, met: ours <= limit, tenfold: `${figure(tenfold)} MiB` });
}

export async function waiting() {
  await measure("10,000 waiting sessions", makeWorkspace(100_000), (item) => `take item=${item}`, 10_000, 80);
  const demo = mkdtempSync(`${scratch}/demo-`);
  execFileSync(belay, ["init", "--demo", demo], { env: { HOME: scratch } });
  await measure("1,000 of the demo's", demo, (number) => `Send ${1 + (number % 500)} water from DEP-1 to UNIT-1`, 1000, 50);
}
