// A server on the official SDK 2, which speaks revision 2026-07-28: on stdio, or with "http" on a free port.
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { McpServer, createMcpHandler, fromJsonSchema } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const text = (value) => ({ content: [{ type: 'text', text: value }] });
const region = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };
let grown = false;
let handler;

function makeServer() {
  const server = new McpServer({ name: 'modern', version: '1' }, { capabilities: { tools: { listChanged: true } } });
  const addFresh = () => server.registerTool('fresh', {}, () => text('fresh'));
  server.registerTool('where', { inputSchema: fromJsonSchema(region) }, (input) => text(`in ${input.region}`));
  server.registerTool('grow', {}, () => {
    grown = true;
    if (handler) handler.notify.toolsChanged();
    else addFresh();
    return text('grown');
  });
  if (grown) addFresh();
  return server;
}

if (process.argv[2] === 'http') {
  handler = createMcpHandler(makeServer);
  createServer(async (request, response) => {
    const body = request.method === 'POST' ? Readable.toWeb(request) : undefined;
    const options = { method: request.method, headers: request.headers, body, duplex: 'half' };
    const answer = await handler.fetch(new Request(`http://${request.headers.host}${request.url}`, options));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  }).listen(0, '127.0.0.1');
} else {
  serveStdio(makeServer);
}
