// `node dbos.mjs URL STEPS` is DBOS on that PostgreSQL server. For each number on its input it runs that many workflows
// at once, of steps that do nothing, and prints how many steps they made.

import { createInterface } from "node:readline";
import { DBOS } from "@dbos-inc/dbos-sdk";

const [systemDatabaseUrl, steps] = process.argv.slice(2);

const session = DBOS.registerWorkflow(async () => {
  let done = 0;
  for (let step = 0; step < steps; ++step) done += await DBOS.runStep(async () => 1, { name: "step" });
  return done;
}, { name: "session" });

DBOS.setConfig({ name: "bench", systemDatabaseUrl, runAdminServer: false, enableOTLP: false, logLevel: "error" });
await DBOS.launch();
for await (const count of createInterface(process.stdin)) {
  const done = await Promise.all(Array.from({ length: count }, () => session()));
  console.log(done.reduce((total, made) => total + made));
}
