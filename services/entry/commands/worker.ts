import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import type { Logger } from 'pino';
import { InputError } from '../../../matrix/input-error.ts';
import { onInterrupt } from '../../cli/interruption.ts';
import { Client } from '../../contract/client.ts';
import { checkRedis } from '../../contract/redis.ts';
import { findEngine } from '../../worker/engine/find-engine.ts';
import { Worker } from '../../worker/worker.ts';
import { serverClient } from '../server-client.ts';
import { type Settings, workerSettings } from '../settings.ts';
import { createLogger } from '../stack.ts';

/** A server leaves its addresses here, so that a worker in the same home needs no settings. */
export const SERVER_FILE = 'server.json';

export async function work(settings: Settings): Promise<void> {
  const card = join(settings.HOME, SERVER_FILE);
  const local = (existsSync(card) ? JSON.parse(readFileSync(card, 'utf8')) : {}) as Partial<Settings>;
  const [url, token, redis] = (['URL', 'TOKEN', 'REDIS_URL'] as const).map((name) => settings[name] ?? local[name]);
  if (!url || !token || !redis)
    throw new InputError(
      'A worker needs COMPATRIX_URL, COMPATRIX_TOKEN and COMPATRIX_REDIS_URL, or a running server in the same home.',
    );
  const logger = createLogger(settings, 'info');
  const [engine] = await Promise.all([findEngine(), checkRedis(redis)]);
  const worker = await Worker.start({
    engine,
    // The server of this home is on this machine, whatever address it listens on.
    client: settings.URL ? serverClient(url, token) : new Client(url, token),
    redis,
    settings: workerSettings(settings),
    logger,
  });
  logger.info(worker.profile, 'worker started');
  await untilStopped(worker, logger).finally(() => worker.close());
}

/** The first signal lets the worker finish what it has taken, and the second does not wait for that. */
export function untilStopped(worker: Worker | undefined, logger: Logger): Promise<void> {
  // On a large machine V8 lets garbage reach four times the live heap, which a service would then hold for good.
  setFlagsFromString('--heap-growing-percent=30');
  return new Promise((resolve, reject) => {
    worker?.alive.catch(reject);
    const drain = (): void => {
      logger.info(worker ? 'finishing the work in hand; signal again to hand it back' : 'stopping');
      resolve(worker && Promise.race([worker.drain(), impatient]));
    };
    let stopWaiting: () => void;
    const impatient = new Promise<void>((stop) => (stopWaiting = stop));
    onInterrupt(drain, () => stopWaiting());
  });
}
