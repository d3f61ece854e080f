import ipaddr from 'ipaddr.js';
import { getProxyForUrl } from 'proxy-from-env';
import { remember } from '../../matrix/memoize.ts';
import { hostCertificates } from '../contract/certificates.ts';
import { Client } from '../contract/client.ts';
import { SetupError } from '../contract/setup-error.ts';

/** The proxy that the environment names for a server. A proxy's loopback is not ours, so that never has one. */
export function proxyFor(url: URL): URL | undefined {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  const isLocal = ipaddr.isValid(host)
    ? ['loopback', 'unspecified'].includes(ipaddr.process(host).range())
    : /(^|\.)localhost$/.test(host);
  const named = isLocal ? '' : getProxyForUrl(url.href);
  if (!named) return undefined;
  const proxy = URL.parse(named);
  if (proxy && /^(https?|socks5?):$/.test(proxy.protocol)) return proxy;
  // The address is not quoted, since it may hold a password.
  throw new SetupError(
    `The proxy for ${url.host} is no http, https or socks5 address. Mend ${url.protocol.slice(0, -1)}_proxy or all_proxy, or add the host to no_proxy.`,
  );
}

/**
 * A client that goes as curl would on this host: through its proxy, trusting its authorities, and waiting for a patient
 * call. Node's own fetch does none of these, but is quicker to load.
 */
export function serverClient(address: string, token?: string): Client {
  const url = new URL(address);
  const proxy = proxyFor(url);
  const senders = new Map<boolean, Promise<Send>>();
  return new Client(address, token, {
    proxy: proxy?.host,
    async fetch(to, request, patient) {
      if (!proxy && !patient && url.protocol === 'http:') return fetch(to, request);
      return (await remember(senders, patient, () => sender(proxy, patient)))(to, request);
    },
  });
}

type Send = (url: URL, request: object) => Promise<Response>;

async function sender(proxy: URL | undefined, patient: boolean): Promise<Send> {
  const { default: undici } = await import('undici');
  const tls = { ca: hostCertificates() };
  const dispatcher = proxy
    ? new undici.ProxyAgent({ uri: proxy.href, proxyTunnel: false, proxyTls: tls, requestTls: tls })
    : new undici.Agent({ connect: tls });
  const limits = patient ? { headersTimeout: 0, bodyTimeout: 0 } : {};
  const limited = dispatcher.compose((dispatch) => (options, handler) => dispatch({ ...options, ...limits }, handler));
  return (url, request) => (undici.fetch as unknown as Send)(url, { ...request, dispatcher: limited });
}
