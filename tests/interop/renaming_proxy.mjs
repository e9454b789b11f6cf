// The conformance scenarios call tools by fixed names, and Belay puts a server's name before each. This forwards to
// the URL that it is given, and changes nothing but those names.
import { createServer, request as forward } from 'node:http';
import { text } from 'node:stream/consumers';

const prefixed = (name) => name.replace(/^test_/, 'fixtures__test_');

createServer(async (request, response) => {
  const body = (await text(request)).replace(/"name":"(test_\w+)"/, (whole, name) => `"name":"${prefixed(name)}"`);
  const headers = { ...request.headers, 'content-length': Buffer.byteLength(body) };
  delete headers['transfer-encoding'];
  if (headers['mcp-name']) headers['mcp-name'] = prefixed(headers['mcp-name']);
  const onward = forward(process.argv[2], { method: request.method, headers }, (reply) => {
    response.writeHead(reply.statusCode, reply.headers).flushHeaders();
    reply.pipe(response);
  });
  onward.on('error', () => response.destroy());
  response.on('close', () => onward.destroy());
  onward.end(body);
}).listen(0, '127.0.0.1');
