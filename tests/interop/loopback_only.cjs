// Preloaded into the official packages: every TCP server that they open listens on 127.0.0.1 and nowhere else.
// Giving listen() a host would make it asynchronous, and some of them read their port straight after it.
const net = require('node:net');

const bind = net.Server.prototype._listen2;
if (typeof bind !== 'function') throw new Error('This Node.js cannot be kept on loopback.');
net.Server.prototype._listen2 = function (_address, port, _family, ...rest) {
  this.once('listening', () => console.error(`listening on ${this.address().port}`));
  return bind.call(this, '127.0.0.1', port, 4, ...rest);
};
