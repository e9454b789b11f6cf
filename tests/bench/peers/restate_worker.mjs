// Restate's side of the work, with steps that do nothing. It prints its port.

import { createServer } from "node:http2";
import { createEndpointHandler, service, workflow } from "@restatedev/restate-sdk";

const steps = service({
  name: "steps",
  handlers: {
    async run(context, { count }) {
      let done = 0;
      for (let step = 0; step < count; ++step) done += await context.run("step", () => 1);
      return done;
    },
  },
});

const approval = workflow({
  name: "approval",
  handlers: {
    async run(context) {
      await context.run("propose", () => "proposed");
      await context.promise("approved");
      const outcome = await context.run("execute", () => "executed");
      return context.run("answer", () => outcome);
    },
    approve: (context) => context.promise("approved").resolve(true),
  },
});

const server = createServer(createEndpointHandler({ services: [steps, approval] }));
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
