// A Chat Completions service on loopback that never finishes an answer.

import { once } from "node:events";
import { createServer } from "node:http";

export async function startSlowModel() {
  const streams = new Set();
  const server = createServer((request, response) => {
    request.resume();
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    streams.add(response);
    response.on("close", () => streams.delete(response));
  });
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 1024 }), "listening");
  return {
    streams,
    provider: { base_url: `http://127.0.0.1:${server.address().port}/v1` },
    /** Adds this to every answer. */
    say(content) {
      const chunk = JSON.stringify({ choices: [{ index: 0, delta: { content } }] });
      for (const stream of streams) stream.write(`data: ${chunk}\n\n`);
    },
    close: () => server.close().closeAllConnections(),
  };
}
