import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../../../matrix/input-error.ts';
import { limits, theLimit } from '../../../matrix/limits.ts';
import { atMost } from './archive.ts';
import { type Access, request, retrying } from './web.ts';

const DISCOVERY = '/info/refs?service=git-upload-pack';
const PASSED_ON = ['accept', 'content-type', 'content-encoding', 'git-protocol', 'user-agent'];

/**
 * Lends a loopback address that stands for a repository on the web. Through it git gets the guard, the size limit
 * and the credentials of any other download, and neither resolves a name nor sees a secret.
 */
export async function withRelay<T>(repository: URL, access: Access, use: (address: string) => Promise<T>): Promise<T> {
  // Other users of this host can connect too.
  const key = `/${randomUUID()}`;
  let base = repository.href.replace(/\/$/, '');
  let failure: unknown;

  async function relay(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const path = [DISCOVERY, '/git-upload-pack'].find((each) => incoming.url === key + each);
    if (!path) return void outgoing.writeHead(404).end();
    const headers = Object.fromEntries(Object.entries(incoming.headers).filter(([name]) => PASSED_ON.includes(name)));
    const posting = path === DISCOVERY ? {} : { method: 'POST' as const, body: await buffer(incoming) };
    const { url, type, body } = await retrying(access.signal, () =>
      request(new URL(base + path), access, { ...posting, headers: headers as Record<string, string> }),
    );
    if (!type?.startsWith('application/x-git-upload-pack-')) {
      body.on('error', () => undefined).destroy();
      throw new InputError(`${url.host} does not answer there as a git server with the smart protocol.`);
    }
    if (url.href.endsWith(DISCOVERY)) base = url.href.slice(0, -DISCOVERY.length);
    const data = atMost(body, limits.uploadBytes, `The repository is larger than ${theLimit('uploadBytes')}.`);
    await pipeline(data, outgoing.setHeader('content-type', type));
  }

  const server = createServer((incoming, outgoing) => {
    relay(incoming, outgoing).catch((error: NodeJS.ErrnoException) => {
      // Git hangs up when it has read a refusal, and then its own words say more.
      if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') failure = error;
      outgoing.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}${key}`);
  } catch (error) {
    throw failure ?? error;
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
