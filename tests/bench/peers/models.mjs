// Chat Completions services on loopback, for Belay's agents to call.

import { once } from "node:events";
import { createServer } from "node:net";
import { sum } from "../measure.mjs";

export const stepsPerSession = 20;

const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const choice = (delta, reason) => event({ choices: [{ index: 0, delta, finish_reason: reason }] });

const chunked = (text) => `${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n`;
const head = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n";

/** Gives `answer` each request's body and socket. With node:http it would take much of the CPU that Belay needs. */
async function startModel(answer) {
  const sockets = new Set();
  const server = createServer({ noDelay: true }, (socket) => {
    let bytes = null;
    sockets.add(socket);
    socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket)).on("data", (piece) => {
      bytes = bytes ? Buffer.concat([bytes, piece]) : piece;
      const start = bytes.indexOf("\r\n\r\n") + 4;
      const length = /content-length: (\d+)/i.exec(bytes.toString("latin1", 0, start))?.[1];
      if (bytes.length !== start + Number(length)) return;
      answer(bytes.subarray(start), socket);
      bytes = null;
    });
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return {
    provider: { base_url: `http://127.0.0.1:${server.address().port}/v1` },
    close() {
      server.close();
      sockets.forEach((socket) => socket.destroy());
    },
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
  const service = await startModel((body, socket) => {
    // The tools come last, and are most of it.
    const { model, messages } = JSON.parse(`${body.subarray(0, body.indexOf(',"tools":['))}}`);
    const results = messages.filter((message) => message.role === "tool").map((message) => message.content);
    const delta = models[model](Number(/\d+$/.exec(messages[1].content)), results);
    service.answers += delta.tool_calls ? 0 : 1;
    const usage = event({ choices: [], usage: { prompt_tokens: 10, completion_tokens: 1 } });
    const events = [choice(delta), choice({}, delta.tool_calls ? "tool_calls" : "stop"), usage, "data: [DONE]\n\n", ""];
    socket.write(head + events.map(chunked).join(""));
  });
  return Object.assign(service, { answers: 0 });
}

/** It never finishes an answer. */
export async function startSlowModel() {
  const streams = new Set();
  const model = await startModel((_, socket) => {
    socket.on("close", () => streams.delete(socket)).write(head);
    streams.add(socket);
  });
  /** Adds this to every answer. */
  const say = (content) => streams.forEach((stream) => stream.write(chunked(choice({ content }))));
  return { ...model, streams, say };
}
