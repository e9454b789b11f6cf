// The real oidc-provider, for Belay to sign in at. POST /control sets it up anew from a JSON object:
//   redirect  Belay's callback            people  each login's claims        secret  the client's; null for none
//   alg       of a new key, the only one published from then on
//   forge     {claims, key}: signs each ID token again with those claims changed, and with the key "current",
//             "retired", "secret" (the client's) or "none"
import http from 'node:http';
import { json } from 'node:stream/consumers';
import * as jose from 'jose';
import Provider from 'oidc-provider';

const settings = { secret: 'a secret: with+signs&more, and long enough for HS256', people: {} };
const keys = [];
let provider;
let answer;

async function addKey(alg) {
  const { privateKey } = await jose.generateKeyPair(alg, { extractable: true });
  keys.unshift({ ...(await jose.exportJWK(privateKey)), alg, use: 'sig', kid: `key-${keys.length}` });
}

async function forged(token, { claims, key = 'current' }) {
  const payload = { ...jose.decodeJwt(token), ...claims };
  if (key === 'none') return new jose.UnsecuredJWT(payload).encode();
  const signer = new jose.SignJWT(payload);
  if (key === 'secret') return signer.setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(settings.secret));
  const jwk = keys[key === 'retired' ? 1 : 0];
  return signer.setProtectedHeader({ alg: jwk.alg, kid: keys[0].kid }).sign(await jose.importJWK(jwk));
}

async function configure(changes) {
  Object.assign(settings, { forge: null }, changes);
  if (changes.alg || keys.length === 0) await addKey(changes.alg ?? 'RS256');
  provider = new Provider(`http://localhost:${server.address().port}`, {
    clients: [{
      client_id: 'belay',
      redirect_uris: [settings.redirect],
      id_token_signed_response_alg: keys[0].alg,
      ...(settings.secret ? { client_secret: settings.secret } : { token_endpoint_auth_method: 'none' }),
    }],
    jwks: { keys: [keys[0]] },
    enabledJWA: { idTokenSigningAlgValues: [keys[0].alg] },
    pkce: { required: () => true },
    cookies: { keys: ['only for tests'] },
    claims: { openid: ['sub'], email: ['email', 'email_verified'], profile: ['preferred_username'], groups: ['groups'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...settings.people[sub] }) }),
    renderError: (context, out) => { context.body = JSON.stringify(out); },
  });
  provider.use(async (context, next) => {
    await next();
    if (settings.forge && context.body?.id_token) context.body.id_token = await forged(context.body.id_token, settings.forge);
  });
  answer = provider.callback();
}

// Takes anybody's word for who they are.
async function interact(request, response, login) {
  if (!login) {
    response.setHeader('Content-Type', 'text/html');
    return response.end('<!DOCTYPE html><form><input id="login" name="login"><button id="enter">Enter</button></form>');
  }
  if (!settings.people[login]) return provider.interactionFinished(request, response, { error: 'access_denied' });
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: login, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  return provider.interactionFinished(request, response, { login: { accountId: login }, consent: { grantId: await grant.save() } });
}

const server = http.createServer(async (request, response) => {
  const url = new URL(request.url, 'http://localhost');
  if (url.pathname.startsWith('/interaction/')) return interact(request, response, url.searchParams.get('login'));
  if (url.pathname !== '/control') return answer(request, response);
  await configure(await json(request));
  return response.end(JSON.stringify({ secret: settings.secret }));
});
server.listen(0);
// It ends with the test, even one that crashes.
process.stdin.on('end', () => process.exit()).resume();
