import { remember } from '../../../matrix/memoize.ts';
import { type PinnedToolchain, toolchainVolume } from '../../../matrix/tasks/pins.ts';
import { isCellTask } from '../../../matrix/tasks/task.ts';
import type { Fleet, KnownWorker } from './fleet.ts';
import type { OpenTask } from './open-task.ts';

const MOST_TOOLCHAINS = 16;
/** This runs at every heartbeat. */
const MOST_TASKS = 200;

/** The toolchains that a worker lacks and is sure to need, soonest first: those of tasks that no other worker can take. */
export function toolchainsAhead(worker: string, fleet: Fleet, tasks: OpenTask[]): PinnedToolchain[] {
  const byQueue = new Map<string, KnownWorker[]>();
  const isOwn = ({ need, job, claim }: OpenTask): boolean => {
    const [only, another] = remember(byQueue, job.queue, () => fleet.serving(need));
    return only?.id === worker && !another && (claim?.worker ?? worker) === worker;
  };
  const installed = new Set(fleet.find(worker)?.installed);
  const ahead = new Map<string, PinnedToolchain>();
  const soonest = tasks
    .slice(0, MOST_TASKS)
    .filter(isOwn)
    .sort((a, b) => a.job.priority - b.job.priority);
  for (const { task, waiters } of soonest) {
    const later = [...waiters].flatMap(({ asker }) => asker.later ?? []);
    for (const toolchain of [...(isCellTask(task) ? task.environment.toolchains : []), ...later]) {
      if (toolchain.contents && !installed.has(toolchainVolume(toolchain))) ahead.set(toolchain.contents, toolchain);
    }
    if (ahead.size >= MOST_TOOLCHAINS) break;
  }
  return [...ahead.values()];
}
