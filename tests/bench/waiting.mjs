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
    await until("the cards", async () => (await client.overview()).pending_actions === count, 200);
    return server.mebibytes;
  };
  const [ours, tenfold] = [await mebibytesWith(sessions), await mebibytesWith(10 * sessions)];
  await server.end("SIGKILL");
  rmSync(folder, { recursive: true });
  return { work, ours: `${figure(ours)} MiB`, target: `${limit} MiB`, met: ours <= limit, tenfold: `${figure(tenfold)} MiB` };
}

export async function waiting() {
  const model = await startInstantModel();
  const shop = makeWorkspace(100_000, { providers: { instant: model.provider } });
  const demo = mkdtempSync(`${scratch}/demo-`);
  execFileSync(belay, ["init", "--demo", demo], { env: { HOME: scratch } });
  const transfer = (number) => ({ prompt: `Send ${1 + (number % 500)} water from DEP-1 to UNIT-1` });
  // Side by side, since time is not what they measure.
  const rows = await Promise.all([
    measure("10,000 waiting sessions", shop, (item) => ({ prompt: `${item}`, model: "instant/taker" }), 10_000, 80),
    measure("1,000 of the demo's", demo, transfer, 1000, 50),
  ]);
  model.close();
  rows.forEach(report);
}
