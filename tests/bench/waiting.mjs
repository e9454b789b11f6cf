// The memory of sessions that wait for approval, in a real `belay serve`.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { figure, inParallel, report, scratch, until } from "./measure.mjs";
import { startInstantModel } from "./peers/models.mjs";
import { belay, makeWorkspace, serve } from "./workspace.mjs";

async function measure(work, folder, startFor, sessions, limit) {
  const { server, client } = await serve(folder);
  let started = 0;
  const mebibytesWith = async (count) => {
    await inParallel(count - started, 32, () => client.call("/sessions", startFor(++started)));
    await until("the cards", async () => (await client.overview()).pending_actions === count);
    return server.mebibytes;
  };
  const [ours, tenfold] = [await mebibytesWith(sessions), await mebibytesWith(10 * sessions)];
  await server.end("SIGKILL");
  rmSync(folder, { recursive: true });
  report({ work, ours: `${figure(ours)} MiB`, target: `${limit} MiB`, met: ours <= limit, tenfold: `${figure(tenfold)} MiB` });
}

export async function waiting() {
  const model = await startInstantModel();
  await measure("10,000 waiting sessions", makeWorkspace(100_000, { providers: { instant: model.provider } }),
    (item) => ({ prompt: `${item}`, model: "instant/taker" }), 10_000, 80);
  model.close();

  const demo = mkdtempSync(`${scratch}/demo-`);
  execFileSync(belay, ["init", "--demo", demo], { env: { HOME: scratch } });
  await measure("1,000 of the demo's", demo,
    (number) => ({ prompt: `Send ${1 + (number % 500)} water from DEP-1 to UNIT-1` }), 1000, 50);
}
