import type { FileHandle } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import pRetry from 'p-retry';
import type { Outcome } from '../../matrix/tasks/outcome.ts';
import { bodyStream } from '../contract/body-stream.ts';
import { ApiError, type Client } from '../contract/client.ts';
import { fileChunks } from '../contract/file-chunks.ts';
import { persistently } from '../contract/retry.ts';
import { messageOf } from '../contract/setup-error.ts';
import { type Assignment, workerEndpoints as api } from '../contract/worker-endpoints.ts';
import { pinnedName } from './bases/bases.ts';
import { CellRunner, type Courier } from './cell/cell-runner.ts';
import { PermanentFault } from './permanent-fault.ts';
import type { Workshop } from './workshop.ts';

const ENGINE_RESTART_MS = 120_000;

/** One attempt at a task, from claiming it to reporting its outcome. */
export class Attempt implements Courier {
  private readonly params: { id: string };

  constructor(
    private readonly shop: Workshop,
    private readonly client: Client,
    id: string,
    readonly signal: AbortSignal,
  ) {
    this.params = { id };
  }

  /** The outcome, or nothing if the attempt was cancelled or given to another worker. */
  async run(worker: string): Promise<Outcome | undefined> {
    const { client, params, signal } = this;
    try {
      const assignment = await this.retry(() => client.call(api.claim, { params, body: { worker }, signal }));
      const body = await this.perform(assignment).catch((error: unknown) => this.fault(error));
      await this.retry(() => client.call(api.finish, { params, body, signal }));
      return body;
    } catch (error) {
      if (signal.aborted || (error instanceof ApiError && error.problem.status === 409)) return undefined;
      throw error;
    }
  }

  async readBlob(digest: string): Promise<Readable> {
    return bodyStream(
      await this.retry(() =>
        this.client.open(api.readBlob, { params: { ...this.params, digest }, signal: this.signal }),
      ),
    );
  }

  async readBase(content: string): Promise<Readable> {
    return bodyStream(await this.retry(() => this.client.open(api.readBase, { params: { content } })));
  }

  appendLog(offset: number, body: Buffer<ArrayBuffer>): Promise<unknown> {
    const { client, params, signal } = this;
    return this.retry(() => client.call(api.appendLog, { params, query: { offset }, body, signal }));
  }

  async uploadOutput(file: FileHandle): Promise<string> {
    const { client, params, signal } = this;
    return (await this.retry(() => client.call(api.uploadOutput, { params, body: fileChunks(file), signal }))).digest;
  }

  private async perform({ task, cache, shareBase }: Assignment): Promise<Outcome> {
    const { shop, signal } = this;
    if (task.kind === 'solve')
      return { kind: 'solve', solution: await shop.solver.solve(task.request, task.platform, signal) };
    if (task.kind !== 'base') return shop.cpu.hold(() => new CellRunner(shop, this, task, cache).run());
    const pin = await shop.bases.resolve(task.base, signal);
    if (shareBase && !pin.image.includes('@')) await this.share(pin.content);
    return { kind: 'base', pin };
  }

  private share(content: string): Promise<void> {
    const call = { params: { content }, signal: this.signal };
    return this.retry(async () => {
      if ((await this.client.call(api.findBase, call)).stored) return;
      await this.client.call(api.uploadBase, { ...call, body: await this.shop.engine.saveImage(pinnedName(content)) });
    });
  }

  private async fault(error: unknown): Promise<Outcome> {
    const { signal, shop } = this;
    signal.throwIfAborted();
    // While its engine restarts, a worker would otherwise use up the attempts of every task in the queue.
    await pRetry(() => shop.engine.ping(), {
      forever: true,
      minTimeout: 500,
      factor: 1,
      maxRetryTime: ENGINE_RESTART_MS,
      signal,
    }).catch(() => undefined);
    return { kind: 'fault', reason: messageOf(error), permanent: error instanceof PermanentFault };
  }

  private retry<T>(call: () => Promise<T>): Promise<T> {
    return persistently(call, this.signal);
  }
}
