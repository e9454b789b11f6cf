// The tools that the conformance scenarios for servers call, on stdio, for Belay to offer as a gateway.
import { setTimeout } from 'node:timers/promises';
import { McpServer, fromJsonSchema } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const text = { type: 'text', text: 'This is a simple text response for testing.' };
const image = { type: 'image', mimeType: 'image/png', data: Buffer.from('picture').toString('base64') };
const audio = { type: 'audio', mimeType: 'audio/wav', data: Buffer.from('sound').toString('base64') };
const resource = { type: 'resource', resource: { uri: 'test://note', mimeType: 'text/plain', text: 'A note.' } };
const results = {
  test_simple_text: { content: [text] },
  test_image_content: { content: [image] },
  test_audio_content: { content: [audio] },
  test_embedded_resource: { content: [resource] },
  test_multiple_content_types: { content: [text, image, resource] },
  test_error_handling: { content: [{ type: 'text', text: 'It failed on purpose.' }], isError: true },
};

serveStdio(() => {
  const server = new McpServer({ name: 'fixtures', version: '1' });
  const withoutArguments = { description: 'A fixture', inputSchema: fromJsonSchema({ type: 'object' }) };
  for (const [name, result] of Object.entries(results)) server.registerTool(name, withoutArguments, () => result);
  server.registerTool('test_tool_with_progress', withoutArguments, async (input, { mcpReq }) => {
    for (const progress of [0, 50, 100]) {
      const params = { progressToken: mcpReq._meta.progressToken, progress, total: 100 };
      await mcpReq.notify({ method: 'notifications/progress', params });
      await setTimeout(50); // The scenario describes a tool that takes this long over each step.
    }
    return { content: [text] };
  });
  return server;
});
