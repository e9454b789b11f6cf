// Chat Completions services on loopback, for Belay's agents to call.

import { once } from "node:events";
import { createServer } from "node:http";
import { sum } from "../measure.mjs";

export const stepsPerSession = 20;

const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const choice = (delta, reason) => event({ choices: [{ index: 0, delta, finish_reason: reason }] });

async function startModel(answer) {
  const server = createServer((request, response) =>
    answer(request, response.writeHead(200, { "content-type": "text/event-stream" })));
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return {
    provider: { base_url: `http://127.0.0.1:${server.address().port}/v1` },
    close: () => server.close().closeAllConnections(),
  };
}

const calling = (step, name, given) =>
  ({ tool_calls: [{ index: 0, id: `call_${step}`, function: { name, arguments: JSON.stringify(given) } }] });

/** Each gets the item that the prompt names, and the results of its calls so far. */
const models = {
  /** Reads one item in each step, and then answers with their sum. */
  reader: (item, results) => results.length < stepsPerSession
    ? calling(results.length, "run_sql", { sql: `SELECT quantity FROM stock WHERE id = ${item + results.length}` })
    : { content: `${sum(results.map((result) => JSON.parse(result).rows[0][0]))}` },
  /** Proposes to take one of the item, and answers with the outcome. */
  taker: (item, [result]) => result
    ? { content: JSON.parse(result).status }
    : calling(0, "propose_action", { action: "take", params: { item } }),
};

/** Serves `reader` and `taker`, which reply at once. `answers` counts their final answers. */
export async function startInstantModel() {
  const service = await startModel((request, response) => {
    const pieces = [];
    request.on("data", (piece) => pieces.push(piece)).on("end", () => {
      // The tools come last and are most of it. Reading them would take CPU time from Belay.
      const body = Buffer.concat(pieces);
      const { model, messages } = JSON.parse(`${body.subarray(0, body.indexOf(',"tools":['))}}`);
      const results = messages.filter((message) => message.role === "tool").map((message) => message.content);
      const delta = models[model](Number(/\d+$/.exec(messages[1].content)), results);
      service.answers += delta.tool_calls ? 0 : 1;
      const usage = { prompt_tokens: 10, completion_tokens: 1 };
      response.end(choice(delta) + choice({}, delta.tool_calls ? "tool_calls" : "stop") + event({ choices: [], usage })
        + "data: [DONE]\n\n");
    });
  });
  return Object.assign(service, { answers: 0 });
}

/** It never finishes an answer. */
export async function startSlowModel() {
  const streams = new Set();
  const model = await startModel((request, response) => {
    request.resume();
    response.flushHeaders();
    streams.add(response);
    response.on("close", () => streams.delete(response));
  });
  /** Adds this to every answer. */
  const say = (content) => streams.forEach((stream) => stream.write(choice({ content })));
  return { ...model, streams, say };
}
