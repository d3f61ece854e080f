import pRetry from 'p-retry';
import { isTransient } from './client.ts';

/** Repeats a call that is safe to repeat while the server is away, for as long as a restart may take. */
export function persistently<T>(call: () => Promise<T>, signal?: AbortSignal, patienceMs = 120_000): Promise<T> {
  return pRetry(call, {
    forever: true,
    minTimeout: 200,
    maxTimeout: 2000,
    maxRetryTime: patienceMs,
    shouldRetry: isTransient,
    signal,
  });
}
