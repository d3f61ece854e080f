import type * as z from 'zod';
import { type Endpoint, type Params, type Query, splitRoute } from './endpoint.ts';
import { type Problem, problemSchema, type Submission } from './resources.ts';
import { messageOf } from './setup-error.ts';

/** The server answered, and said no. */
export class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }
}

export class Unreachable extends Error {}

/** Whether the same request may well succeed later. */
export function isTransient(error: unknown): boolean {
  return (
    error instanceof Unreachable || (error instanceof ApiError && [429, 502, 503, 504].includes(error.problem.status))
  );
}

type Body<E extends Endpoint> = E extends { body: z.ZodType }
  ? z.output<E['body']>
  : E extends { body: 'matrix' }
    ? Submission
    : BodyInit | AsyncIterable<Uint8Array>;

export interface Call<E extends Endpoint> {
  params?: Params<E>;
  query?: Partial<Query<E>>;
  body?: Body<E>;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** The server may rightly be silent for longer than the five minutes that Node allows. */
  patient?: boolean;
}

/** How requests travel, where the platform's own fetch will not do. */
export interface Transport {
  fetch(url: URL, request: RequestInit, patient: boolean): Promise<Response>;
  /** The proxy's host, for messages. */
  proxy?: string;
}

/** Calls the API, from Node or from a browser. */
export class Client {
  constructor(
    readonly url: string,
    private readonly token?: string,
    private readonly transport: Transport = { fetch: (url, request) => fetch(url, request) },
  ) {}

  async call<E extends Endpoint & { response: z.ZodType }>(
    endpoint: E,
    call: Call<E> = {},
  ): Promise<z.output<E['response']>> {
    const response = await this.open(endpoint, call);
    const text = await response.text().catch((cause: unknown) => this.lost(cause, call.signal));
    return endpoint.response.parse(JSON.parse(text)) as z.output<E['response']>;
  }

  /** The response with its body unread, for text, files and streams. */
  async open<E extends Endpoint>(endpoint: E, call: Call<E> = {}): Promise<Response> {
    const { method, path } = splitRoute(endpoint);
    const params: Record<string, string> = call.params ?? {};
    const url = new URL(
      this.url.replace(/\/$/, '') +
        path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? '')),
    );
    for (const [name, value] of Object.entries(
      (call.query ?? {}) as Record<string, string | number | boolean | undefined>,
    )) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const bytes = endpoint.body === 'bytes';
    const request = {
      method,
      headers: {
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(endpoint.body && { 'content-type': bytes ? 'application/octet-stream' : 'application/json' }),
        ...call.headers,
      },
      body: bytes ? (call.body as BodyInit) : JSON.stringify(call.body),
      signal: call.signal,
      duplex: 'half',
      // To be able to follow a redirect, fetch would keep a whole upload in memory.
      redirect: 'error',
      window: null,
    } as const;
    const response = await this.transport
      .fetch(url, request, call.patient ?? false)
      .catch((cause: unknown) => this.lost(cause, call.signal));
    if (response.ok) return response;
    const { status, statusText: title } = response;
    const problem = problemSchema.safeParse(await response.json().catch(() => undefined));
    throw new ApiError(problem.data ?? { status, title, detail: `${this.url} answered ${status} ${title}${this.via}` });
  }

  private get via(): string {
    return this.transport.proxy ? ` (through the proxy ${this.transport.proxy}; no_proxy turns that off)` : '';
  }

  private lost(error: unknown, signal?: AbortSignal): never {
    signal?.throwIfAborted();
    let cause = error;
    while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
    throw new Unreachable(`Cannot reach the server at ${this.url}: ${messageOf(cause)}${this.via}`);
  }
}
