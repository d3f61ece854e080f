import ms from 'ms';
import { remember } from '../../../matrix/memoize.ts';
import { canServe, describeNeed, type Need, queueFor } from '../../../matrix/tasks/need.ts';
import type { Outcome } from '../../../matrix/tasks/outcome.ts';
import { isCellTask } from '../../../matrix/tasks/task.ts';
import { HARNESS } from '../../contract/installation.ts';
import type { Assignment, Heartbeat, Orders } from '../../contract/worker-endpoints.ts';
import type { Store } from '../record/store.ts';
import { Refusal } from '../refusal.ts';
import type { ApiSettings } from '../settings.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { Fleet } from './fleet.ts';
import { toolchainsAhead } from './look-ahead.ts';
import type { OpenTask } from './open-task.ts';
import type { JobQueues } from './queues.ts';

const MOST_FAULTS = 3;
/** Losing a worker is seldom the task's doing, so it gets more chances. */
const MOST_LOSSES = 8;
/** A worker solves those that it takes together in one container. */
const PINS_AT_ONCE = 16;
const RESUME_MS = 30_000;

/** The workers' side of tasks: who holds which attempt, and what happens when one faults or falls silent. */
export class Attempts {
  /** The queues that not every worker serves. */
  private readonly narrowQueues = new Map<string, Need>();

  constructor(
    private readonly store: Store,
    private readonly fleet: Fleet,
    private readonly dispatcher: Dispatcher,
    private readonly queues: JobQueues,
    private readonly settings: ApiSettings,
  ) {}

  heartbeat(worker: string, beat: Heartbeat): Orders {
    if (beat.harness !== HARNESS)
      throw new Refusal(
        409,
        `The worker is compatrix ${beat.harness} and the server is ${HARNESS}. They must be the same.`,
      );
    this.fleet.heard(worker, beat);
    const abort = beat.attempts.filter((attempt) => {
      const open = this.dispatcher.withAttempt(attempt);
      if (open?.claim?.worker === worker) open.claim.heardAt = Date.now();
      return !open && !this.isResuming(attempt);
    });
    if (beat.state === 'offline')
      for (const open of this.dispatcher.tasks)
        if (open.claim?.worker === worker) this.dispatcher.retry(open, 'handed back');
    const { arch, slots, gpus } = beat.profile;
    const narrow = [...this.narrowQueues].flatMap(([name, need]) =>
      canServe(beat.profile, need) ? [{ name, concurrency: need.gpus ? gpus.length : 1 }] : [],
    );
    const queues = [
      { name: queueFor({}), concurrency: PINS_AT_ONCE },
      { name: queueFor({ arch }), concurrency: slots },
      ...narrow,
    ];
    return {
      prefix: this.queues.prefix,
      queues,
      abort,
      ahead: toolchainsAhead(worker, this.fleet, this.dispatcher.tasks),
    };
  }

  claim(attempt: string, worker: string): Assignment {
    const name = this.fleet.find(worker)?.profile.name;
    if (name === undefined) throw new Refusal(503, 'The worker has not registered yet.');
    const open = this.current(attempt);
    if ((open.claim?.worker ?? worker) !== worker) throw new Refusal(409, 'Another worker has this attempt.');
    this.store.tasks.claim(open.id, attempt, { id: worker, name });
    open.claim = { worker, heardAt: Date.now() };
    for (const { asker } of open.waiters) asker.onStart?.();
    return { task: open.task, cache: `${this.store.id}/${open.project ?? ''}`, shareBase: !this.settings.embedded };
  }

  current(attempt: string): OpenTask {
    const open = this.dispatcher.withAttempt(attempt);
    if (!open && this.isResuming(attempt)) throw new Refusal(503, 'The server is still taking up its runs.');
    if (!open) throw new Refusal(409, 'This attempt is not the current one of any task.');
    return open;
  }

  finish(attempt: string, outcome: Outcome): void {
    const open = this.current(attempt);
    const expected = isCellTask(open.task) ? 'report' : open.task.kind;
    if (!open.claim || ![expected, 'fault'].includes(outcome.kind))
      throw new Refusal(409, `This attempt cannot end with a ${outcome.kind}.`);
    if (outcome.kind === 'fault' && !outcome.permanent && ++open.faults < MOST_FAULTS)
      this.dispatcher.retry(open, `fault: ${outcome.reason}`);
    else this.dispatcher.end(open, outcome);
  }

  /** Why a test with this need should not wait for a worker, or not any longer. */
  unserved(need: Need): string | undefined {
    const { gpuWaitSeconds, embedded } = this.settings;
    // A server waits for a worker to build on. A command has only its own, which is there or never will be.
    if (!need.gpus)
      return embedded && this.fleet.lastServed(need) === undefined ? `no worker has ${describeNeed(need)}` : undefined;
    const last = this.fleet.lastServed(need);
    if (this.fleet.serving(need).length === 0) {
      if (last === undefined || embedded) return `no worker has ${describeNeed(need)}`;
      if (Date.now() - last > gpuWaitSeconds * 1000)
        return `no worker with ${describeNeed(need)} came back within ${ms(gpuWaitSeconds * 1000, { long: true })}`;
    }
    this.narrowQueues.set(queueFor(need), need);
    return undefined;
  }

  /** Called every second or so. */
  async review(): Promise<void> {
    const reasons = new Map<string, string | undefined>();
    for (const open of this.dispatcher.tasks) {
      if (!open.claim && open.need.except !== undefined) this.offerElsewhere(open);
      else if (!open.claim) {
        const reason = remember(reasons, open.job.queue, () => this.unserved(open.need));
        if (reason) this.dispatcher.end(open, { kind: 'unserved', reason });
      } else if (Date.now() - open.claim.heardAt > this.settings.workerTimeoutSeconds * 1000) {
        if (++open.losses < MOST_LOSSES) this.dispatcher.retry(open, 'lost');
        else
          this.dispatcher.end(open, {
            kind: 'fault',
            reason: `The worker was lost in each of ${MOST_LOSSES} attempts.`,
          });
      }
    }
    await this.queues.restore(this.dispatcher.tasks.flatMap(({ claim, job }) => (claim ? [] : [job])));
  }

  /** A task that is to avoid one worker goes to that one after all when the others have gone. */
  private offerElsewhere(open: OpenTask): void {
    this.narrowQueues.set(open.job.queue, open.need);
    if (this.fleet.serving(open.need).length > 0) return;
    open.need = { ...open.need, except: undefined };
    open.job = { ...open.job, queue: queueFor(open.need) };
    this.dispatcher.retry(open, 'passed on');
  }

  /** Just after a start, an attempt that the last server left open may belong to a cell that has not had its turn yet. */
  private isResuming(attempt: string): boolean {
    const { startedAt } = this.fleet;
    return Date.now() - startedAt < RESUME_MS && this.store.tasks.wasOpenAt(attempt, startedAt);
  }
}
