import type { LookupAddress } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import type { Readable } from 'node:stream';
import pRetry from 'p-retry';
import { getProxyForUrl } from 'proxy-from-env';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { InputError } from '../../../matrix/input-error.ts';
import { limits, theLimit } from '../../../matrix/limits.ts';
import { hostCertificates } from '../../contract/certificates.ts';
import { writeHashed } from '../../contract/hashed-file.ts';
import { messageOf } from '../../contract/setup-error.ts';
import { Refusal } from '../refusal.ts';
import { type AddressGuard, hostOf } from './address-guard.ts';
import { atMost } from './archive.ts';
import { authorizationFor, type Credential } from './credentials.ts';

const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];

/** What one fetch may reach, and with which secrets. With no guard, it may reach anything. */
export interface Access {
  guard?: AddressGuard;
  credentials: Credential[];
  signal: AbortSignal;
}

interface Sending {
  method?: 'GET' | 'POST';
  headers?: Record<string, string>;
  body?: Buffer;
}

export class StatusError extends Error {
  constructor(
    url: URL,
    readonly status: number,
  ) {
    const hint = [401, 403, 404].includes(status) ? ' If it is private, see COMPATRIX_SOURCE_CREDENTIALS.' : '';
    super(`${url.host} answered ${status}.${hint}`);
  }
}

/**
 * The one way by which sources reach the web. Each hop of a redirect is guarded, and gets only its own credential.
 * Errors name just the host, since a redirect's address or a server's answer may hold a secret.
 */
export async function request(
  first: URL,
  access: Access,
  sending: Sending = {},
): Promise<{ url: URL; type?: string; body: Readable }> {
  let url = first;
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    const { statusCode, headers, body } = await send(url, access, sending);
    if (statusCode === 200) return { url, type: headers['content-type']?.toString(), body };
    body.on('error', () => undefined).destroy();
    if (!REDIRECTS.includes(statusCode)) throw new StatusError(url, statusCode);
    const next = URL.parse(String(headers.location), url.href);
    if (!next || !['https:', url.protocol].includes(next.protocol))
      throw new InputError(`${url.host} redirects to an address that is not https.`);
    url = next;
  }
  throw new InputError(`${first.host} redirects more than ${MOST_REDIRECTS} times.`);
}

/** Writes what is at an address to a file, and gives its SHA-256. */
export function download(url: URL, access: Access, path: string): Promise<string> {
  return retrying(access.signal, async () => {
    const { body } = await request(url, access);
    const data = atMost(body, limits.uploadBytes, `The download is larger than ${theLimit('uploadBytes')}.`);
    return (await writeHashed(path, data)).digest;
  });
}

/** Tries twice more after a broken connection or a server's fault. */
export function retrying<T>(signal: AbortSignal, attempt: () => Promise<T>): Promise<T> {
  const shouldRetry = (error: Error): boolean =>
    error instanceof StatusError
      ? error.status >= 500 || error.status === 429
      : !(error instanceof InputError || error instanceof Refusal);
  return pRetry(attempt, { retries: 2, minTimeout: 250, factor: 4, signal, shouldRetry });
}

async function send(url: URL, access: Access, sending: Sending): Promise<Dispatcher.ResponseData> {
  const { origin, dispatcher } = routeTo(url, await access.guard?.addressesOf(url));
  const authorization = authorizationFor(access.credentials, url);
  try {
    return await dispatcher.request({
      origin,
      path: url.pathname + url.search,
      method: sending.method ?? 'GET',
      headers: { 'user-agent': 'compatrix', ...sending.headers, host: url.host, authorization },
      body: sending.body,
      signal: access.signal,
    });
  } catch (error) {
    throw new Error(`Cannot reach ${url.host}: ${messageOf(error) || (error as NodeJS.ErrnoException).code}.`);
  } finally {
    // It closes when the body has been read.
    void dispatcher.close();
  }
}

function routeTo(url: URL, addresses?: LookupAddress[]): { origin: string; dispatcher: Dispatcher } {
  const tls = { ca: hostCertificates() };
  const proxy = getProxyForUrl(url.href);
  if (!proxy) {
    const lookup: LookupFunction | undefined = addresses && ((_name, _options, give) => give(null, addresses));
    return { origin: url.origin, dispatcher: new Agent({ connect: { ...tls, lookup, autoSelectFamily: true } }) };
  }
  // A proxy would resolve the name again, so it is given the address that was checked.
  const target = new URL(url);
  const [checked] = addresses?.toSorted((a, b) => a.family - b.family) ?? [];
  if (checked) target.hostname = checked.family === 6 ? `[${checked.address}]` : checked.address;
  const requestTls = { ...tls, servername: isIP(hostOf(url)) ? undefined : url.hostname };
  const dispatcher = new ProxyAgent({ uri: proxy, proxyTunnel: false, proxyTls: tls, requestTls });
  return { origin: target.origin, dispatcher };
}
