import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { execa } from 'execa';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { proxyFor } from '../../services/entry/server-client.ts';
import { scriptedWorker, startApi } from '../support/api.ts';
import { bareSpec, compatrix, projectWith, runMatrix } from '../support/cli.ts';
import { atEnd, folderWith } from '../support/folders.ts';
import { webHost } from '../support/source-hosts.ts';

const server = await startApi();
const port = Number(new URL(server.url).port);
await scriptedWorker(server);

// The server also stands behind TLS, with a certificate that only SSL_CERT_FILE vouches for.
const keys = folderWith();
const making = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test';
await execa('openssl', [...making.split(' '), '-addext', 'subjectAltName=DNS:compatrix.invalid,IP:127.0.0.1'], {
  cwd: keys,
});
const tls = createServer({ key: readFileSync(join(keys, 'key')), cert: readFileSync(join(keys, 'cert')) }, (socket) =>
  relay(socket, port),
);
await once(tls.listen(0, '127.0.0.1'), 'listening');
atEnd(() => tls.close());
const tlsPort = (tls.address() as any).port;

function relay(socket, to: number) {
  const other = connect(to, '127.0.0.1');
  for (const each of [socket, other]) each.on('error', () => (socket.destroy(), other.destroy()));
  socket.pipe(other).pipe(socket);
}

/** Whatever it is asked for, it goes to the server. */
const proxy = await webHost((asked, answer) => {
  const { method, headers } = asked;
  const { pathname, search } = new URL(asked.url!);
  asked.pipe(
    request(server.url + pathname + search, { method, headers }, (got) =>
      got.pipe(answer.writeHead(got.statusCode!, got.headers)),
    ),
  );
});
proxy.server.on('connect', (asked, socket) => {
  proxy.requests.push(asked);
  socket.write('HTTP/1.1 200 OK\r\n\r\n');
  relay(socket, tlsPort);
});

const reaching = (url: string, through = `http://me:secret@${proxy.host}`) => ({
  env: {
    COMPATRIX_URL: url,
    COMPATRIX_TOKEN: server.token,
    SSL_CERT_FILE: join(keys, 'cert'),
    http_proxy: through,
    https_proxy: through,
    no_proxy: 'other.invalid',
  },
});

afterEach(() => void (vi.unstubAllEnvs(), proxy.requests.splice(0)));

describe('a command behind a proxy', () => {
  it.each(['http', 'https'])('uploads, submits and follows a run through it, over %s', async (scheme) => {
    const cwd = projectWith(bareSpec({ a: { build: 'true' } }), { source: scheme });
    expect((await runMatrix(cwd, [], reaching(`${scheme}://compatrix.invalid`))).exitCode).toBe(0);
    expect(proxy.requests[0]!.headers['proxy-authorization']).toBe(`Basic ${btoa('me:secret')}`);
  });

  it('goes straight to loopback, and trusts the authorities of its host', async () => {
    expect(await compatrix(['runs'], reaching(`https://127.0.0.1:${tlsPort}`))).toMatchObject({ exitCode: 0 });
    expect(proxy.requests).toEqual([]);
  });

  it('names a proxy that fails, without its password', async () => {
    const gone = await webHost(() => {});
    await once(gone.server.close(), 'close');
    const { exitCode, stderr } = await compatrix(
      ['runs'],
      reaching('https://compatrix.invalid', `http://me:secret@${gone.host}`),
    );
    expect([exitCode, stderr.includes('secret')]).toEqual([3, false]);
    expect(stderr).toContain(`through the proxy ${gone.host}`);
  });

  it('uses none for this machine or for what no_proxy lists', () => {
    vi.stubEnv('http_proxy', proxy.url).stubEnv('no_proxy', '.site.invalid');
    const proxied = (host: string) => proxyFor(new URL(`http://${host}:7878`));
    const direct = [
      'localhost',
      'a.localhost.',
      '127.0.0.2',
      '[::1]',
      '[::ffff:127.0.0.1]',
      '0.0.0.0',
      'a.site.invalid',
    ];
    expect(direct.filter(proxied)).toEqual([]);
    expect(proxied('localhost.invalid')?.host).toBe(proxy.host);
    vi.stubEnv('http_proxy', 'ftp://me:secret@proxy.invalid');
    expect(() => proxied('a.invalid')).toThrow(/^The proxy for a.invalid:7878 is no http/);
  });
});
