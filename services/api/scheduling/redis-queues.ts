import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import { groupBy } from '../../../matrix/group-by.ts';
import { remember } from '../../../matrix/memoize.ts';
import { connectRedis } from '../../contract/redis.ts';
import type { Job, JobQueues } from './queues.ts';

const BATCH = 500;

export class RedisQueues implements JobQueues {
  private readonly connection: Redis;
  private readonly queues = new Map<string, Queue>();
  private readonly unsent = new Set<Job>();
  private sending?: Promise<void>;

  constructor(
    address: string,
    readonly prefix: string,
    private readonly logger: Logger,
  ) {
    // With the offline queue, a command would hang for as long as Redis is down.
    this.connection = connectRedis(address, { enableOfflineQueue: false });
  }

  add(job: Job): void {
    this.unsent.add(job);
    this.sending ??= this.send();
  }

  remove(job: Job): void {
    // A job that stays is refused when a worker claims it.
    if (!this.unsent.delete(job))
      this.queue(job.queue)
        .remove(job.attempt)
        .catch(() => undefined);
  }

  async restore(waiting: Job[]): Promise<void> {
    if (this.sending || this.connection.status !== 'ready') return;
    for (const [name, jobs] of groupBy(waiting, ({ queue }) => queue)) {
      const {
        prioritized = 0,
        waiting: due = 0,
        active = 0,
      } = await this.queue(name).getJobCounts('prioritized', 'waiting', 'active');
      // An active job may be one of these, about to be claimed. Adding a job that is there does nothing.
      if (prioritized + due === 0 || prioritized + due + active < jobs.length) jobs.forEach((job) => this.add(job));
    }
  }

  async ping(): Promise<void> {
    await this.connection.ping();
  }

  async close(): Promise<void> {
    this.unsent.clear();
    await Promise.allSettled([...this.queues.values()].map((queue) => queue.close()));
    this.connection.disconnect();
  }

  private async send(): Promise<void> {
    await new Promise(setImmediate);
    while (this.unsent.size > 0) {
      const batch: Job[] = [];
      for (const job of this.unsent) if (this.unsent.delete(job) && batch.push(job) === BATCH) break;
      for (const [name, jobs] of groupBy(batch, ({ queue }) => queue)) {
        const bulk = jobs.map(({ attempt, priority }) => ({
          name: 'attempt',
          data: { attempt },
          opts: { jobId: attempt, priority },
        }));
        await this.queue(name)
          .addBulk(bulk)
          .catch((error: unknown) => this.logger.warn({ err: error }, 'could not queue jobs; will try again'));
      }
    }
    this.sending = undefined;
  }

  private queue(name: string): Queue {
    const { connection, prefix } = this;
    const options = {
      connection,
      prefix,
      streams: { events: { maxLen: 100 } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    };
    return remember(this.queues, name, () => {
      const queue = new Queue(name, options).on('error', () => undefined);
      // A queue whose first command was refused never works again.
      queue.waitUntilReady().catch(() => this.queues.delete(name));
      return queue;
    });
  }
}
