import { randomUUID } from 'node:crypto';
import { cpus } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';
import { ApiError, type Client } from '../contract/client.ts';
import { HARNESS } from '../contract/installation.ts';
import type { WorkerProfile } from '../contract/resources.ts';
import { type Heartbeat, HEARTBEAT_MS, workerEndpoints } from '../contract/worker-endpoints.ts';
import { Attempt } from './attempt.ts';
import { defaultSlots } from './cell/cpu-share.ts';
import type { Engine } from './engine/engine.ts';
import { discoverGpus } from './gpus/discover.ts';
import type { WorkerSettings } from './settings.ts';
import { Subscriptions } from './subscriptions.ts';
import { openWorkshop, type Workshop } from './workshop.ts';

const TIDY_MS = 30_000;
/** A run that needs more than the budget would otherwise install its toolchains over and over. */
const EVICTION_GRACE_MS = 10 * 60_000;

export interface WorkerOptions {
  engine: Engine;
  client: Client;
  redis: string;
  settings: WorkerSettings;
  logger: Logger;
}

/** Takes attempts from the queues, runs them on one engine, and tells the server that it is alive. */
export class Worker {
  /** Rejects if the server refuses this worker, as when its token is revoked. */
  alive: Promise<void> = Promise.resolve();
  private readonly id = randomUUID();
  private readonly attempts = new Map<string, { abort: AbortController; done: Promise<void> }>();
  private readonly subscriptions: Subscriptions;
  private state: Heartbeat['state'] = 'online';
  private installed?: string[];
  private tidying: Promise<void> = Promise.resolve();

  private constructor(
    private readonly options: WorkerOptions,
    private readonly shop: Workshop,
    private readonly closing: AbortController,
    readonly profile: WorkerProfile,
  ) {
    this.subscriptions = new Subscriptions(options.redis, (attempt) => this.take(attempt), options.logger);
  }

  static async start(options: WorkerOptions): Promise<Worker> {
    const { engine, settings, logger } = options;
    const { gpus, problems } = await discoverGpus(engine, settings);
    for (const problem of problems) logger.warn(problem);
    const { name, arch, cores, memory } = engine.info;
    const profile = {
      name: settings.name,
      engine: name,
      arch,
      cores,
      memory,
      cpu: cpus()[0]?.model ?? arch,
      slots: settings.slots ?? defaultSlots(engine.info),
      labels: settings.labels,
      gpus: gpus.map(({ gpu, mode }) => ({ ...gpu, passthrough: mode })),
    };
    const closing = new AbortController();
    const worker = new Worker(options, openWorkshop(engine, settings, gpus, closing.signal), closing, profile);
    await worker.beat().catch(async (error: unknown) => {
      await worker.subscriptions.close();
      throw error;
    });
    worker.tidying = worker.tidy(false, closing.signal);
    worker.alive = worker.keepBeating();
    return worker;
  }

  /** Finishes what it has taken, and takes no more. */
  async drain(): Promise<void> {
    this.state = 'draining';
    await this.subscriptions.pause();
    await this.idle();
  }

  /** Gives up what it has taken. The server hands that to other workers. */
  async close(): Promise<void> {
    this.state = 'offline';
    this.closing.abort();
    for (const { abort } of this.attempts.values()) abort.abort();
    await Promise.all([this.idle(), this.shop.installer.idle(), this.subscriptions.close(), this.tidying]);
    await this.tidy(this.shop.eviction.mayHaveGrown, AbortSignal.timeout(TIDY_MS));
    await this.beat().catch(() => undefined);
  }

  private async idle(): Promise<void> {
    await Promise.all([...this.attempts.values()].map(({ done }) => done));
  }

  private take(id: string): Promise<void> {
    const { client, logger } = this.options;
    // A job that is dropped here goes back into the queue when the server misses it.
    if (this.state !== 'online' || this.attempts.has(id)) return Promise.resolve();
    const abort = new AbortController();
    const done = new Attempt(this.shop, client, id, abort.signal)
      .run(this.id)
      .then((outcome) =>
        logger.info(
          {
            attempt: id,
            outcome: outcome?.kind ?? 'dropped',
            ...(outcome?.kind === 'fault' && { reason: outcome.reason }),
          },
          'attempt ended',
        ),
      )
      .catch((error: unknown) => logger.warn({ attempt: id, err: error }, 'could not report an attempt'))
      .finally(() => this.attempts.delete(id));
    this.attempts.set(id, { abort, done });
    return done;
  }

  private async beat(): Promise<void> {
    const { installed } = this;
    const body = {
      harness: HARNESS,
      profile: this.profile,
      state: this.state,
      attempts: [...this.attempts.keys()],
      installed,
    };
    const orders = await this.options.client.call(workerEndpoints.heartbeat, {
      params: { id: this.id },
      body,
      signal: AbortSignal.timeout(10 * HEARTBEAT_MS),
    });
    if (this.installed === installed) this.installed = undefined;
    for (const id of orders.abort) this.attempts.get(id)?.abort.abort();
    if (this.state !== 'online') return;
    this.subscriptions.follow(orders);
    this.shop.installer.prefetch(orders.ahead);
  }

  private async keepBeating(): Promise<void> {
    const { signal } = this.closing;
    let tidied = Date.now();
    while (await setTimeout(HEARTBEAT_MS, true, { signal }).catch(() => false)) {
      await this.beat().catch((error: unknown) => {
        if (error instanceof ApiError && [401, 403, 409].includes(error.problem.status)) throw error;
        this.options.logger.debug({ err: error }, 'heartbeat failed');
      });
      if (Date.now() - tidied < TIDY_MS || signal.aborted) continue;
      tidied = Date.now();
      this.tidying = this.tidying.then(() => this.tidy(true, signal));
    }
  }

  private async tidy(evict: boolean, signal: AbortSignal): Promise<void> {
    const { engine, downloads, eviction } = this.shop;
    const { settings, logger } = this.options;
    try {
      await Promise.all([engine.sweep(), downloads.trim(settings.diskBudget)]);
      if (evict) await eviction.evict(settings.diskBudget, EVICTION_GRACE_MS, signal);
      this.installed = (await engine.volumes()).map(({ name }) => name);
    } catch (error) {
      logger.warn({ err: error }, 'could not tidy up');
    }
  }
}
