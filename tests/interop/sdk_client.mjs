// The official client, told what to do by one JSON object a line. It answers each with a line, and also prints progress
// and changes of the tool list. Arguments: legacy or modern, then a URL or a command.
import { createInterface } from 'node:readline';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [era, target, ...args] = process.argv.slice(2);
const say = (value) => console.log(JSON.stringify(value));
const client = new Client(
  { name: 'official', version: '1' },
  {
    versionNegotiation: { mode: era === 'modern' ? 'auto' : 'legacy' },
    listChanged: { tools: { debounceMs: 0, onChanged: (error, tools) => say({ changed: tools?.map((tool) => tool.name) }) } },
  },
);
await client.connect(
  target.startsWith('http')
    ? new StreamableHTTPClientTransport(new URL(target))
    : new StdioClientTransport({ command: target, args, env: process.env }),
);
const tools = (await client.listTools()).tools.map((tool) => tool.name);
say({ hello: { revision: client.getNegotiatedProtocolVersion(), tools } });

let calling;
for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  if (order.cancel) {
    calling.abort();
    continue;
  }
  calling = new AbortController();
  client
    .callTool(order, { signal: calling.signal, onprogress: (progress) => say({ progress }) })
    .then((result) => say({ result }), (error) => say({ failure: error.message }));
}
await client.close();
