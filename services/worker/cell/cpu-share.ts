import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { remember } from '../../../matrix/memoize.ts';
import type { EngineInfo } from '../engine/engine.ts';

const GB = 2 ** 30;
const MOST_GROUPS = 1000;

/** One more than the cores, since starting a container is mostly waiting. */
export function defaultSlots({ cores, memory }: EngineInfo): number {
  return Math.max(1, Math.min(cores + 1, Math.floor(memory / (2 * GB))));
}

interface Claim {
  /** Of builds that compile much the same files. */
  groups?: string[];
  /** The task's own limit, which our choice of jobs must not make it pass. */
  memory: number;
  signal: AbortSignal;
}

/** Divides the engine's cores among the tasks in hand: all of them for a lone build, one or two each for a crowd. */
export class CpuShare {
  private held = 0;
  private waiting = 0;
  private readonly firstOfGroup = new Map<string, Promise<void>>();

  constructor(private readonly info: EngineInfo) {}

  /** Counts a task from when it is taken, so that those that start sooner leave room for it. */
  async hold<T>(work: () => Promise<T>): Promise<T> {
    this.held++;
    try {
      return await work();
    } finally {
      this.held--;
    }
  }

  /** The first build of a group runs alone, and its siblings then find its objects in the compile cache. */
  run<T>({ groups = [], memory, signal }: Claim, work: (jobs: number) => Promise<T>): Promise<T> {
    const firsts = groups.flatMap((group) => this.firstOfGroup.get(group) ?? []);
    const running = this.after(firsts, signal).then(() => work(this.jobs(memory)));
    const ended = running.then(
      () => undefined,
      () => undefined,
    );
    for (const group of groups) void remember(this.firstOfGroup, group, () => ended);
    for (const group of this.firstOfGroup.keys()) {
      if (this.firstOfGroup.size <= MOST_GROUPS) break;
      this.firstOfGroup.delete(group);
    }
    return running;
  }

  private async after(firsts: Promise<void>[], signal: AbortSignal): Promise<void> {
    if (firsts.length > 0) {
      this.waiting++;
      await Promise.race([Promise.all(firsts), signal.aborted || once(signal, 'abort')]);
      this.waiting--;
      signal.throwIfAborted();
    }
    // After a turn, so that siblings which were released together count each other.
    await setImmediate();
  }

  private jobs(limit: number): number {
    const { cores, memory } = this.info;
    const rivals = Math.max(1, this.held - this.waiting);
    // Twice the fair share keeps the cores busy while rivals configure, link or wait.
    return Math.max(
      1,
      Math.min(cores, Math.ceil((2 * cores) / rivals), Math.floor(Math.min(memory / rivals, limit) / GB)),
    );
  }
}
