// A small Slack app made of the official clients. It posts a button, and on a click changes that message and whispers
// to whoever clicked. It echoes a slash command.
import { SocketModeClient } from '@slack/socket-mode';
import { WebClient } from '@slack/web-api';

const [slackApiUrl, appToken, botToken] = process.argv.slice(2);
if (!slackApiUrl?.startsWith('http://127.0.0.1:')) throw new Error('This only talks to a fake Slack on loopback.');

const web = new WebClient(botToken, { slackApiUrl });
const socket = new SocketModeClient({ appToken, clientOptions: { slackApiUrl } });
const plain = (text) => ({ type: 'plain_text', text });

const button = { type: 'button', action_id: 'approve', text: plain('Approve'), value: 'act_1 abc' };
const { channel, ts } = await web.chat.postMessage({
  channel: '#ops',
  text: 'A card',
  blocks: [{ type: 'actions', elements: [button] }],
});

socket.on('interactive', async ({ body, ack }) => {
  await ack();
  const text = `${body.team.id}/${body.user.id} clicked ${body.actions[0].value}`;
  await web.chat.update({ channel, ts, text, blocks: [{ type: 'section', text: plain(text) }] });
  const refused = await web.chat.update({ channel, ts: '1.2', text }).catch((error) => error.data.error);
  await web.chat.postEphemeral({ channel, user: body.user.id, text: refused });
});
socket.on('slash_commands', ({ body, ack }) => ack({ text: `${body.user_id} typed ${body.command} ${body.text}` }));
await socket.start();
