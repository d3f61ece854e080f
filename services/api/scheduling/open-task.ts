import type { Need } from '../../../matrix/tasks/need.ts';
import type { Ended } from '../../../matrix/tasks/outcome.ts';
import type { PinnedToolchain } from '../../../matrix/tasks/pins.ts';
import type { Task } from '../../../matrix/tasks/task.ts';
import type { Slot } from '../record/tasks.ts';
import type { Job } from './queues.ts';

/** Who asks for a task, and on what terms. */
export interface Asker {
  /** Absent for bases and solves, which serve everyone. */
  project?: string;
  /** Only askers with the same scope share a task in flight. */
  scope?: string;
  /** Whether an earlier outcome will do. */
  reuse?: boolean;
  /** Whether later runs may reuse this outcome. */
  share?: boolean;
  slot?: Slot;
  /** The name of a worker that should not run it while there is another. */
  avoid?: string;
  /** The toolchains of tasks that will follow this one, to install meanwhile. */
  later?: PinnedToolchain[];
  onStart?: () => void;
  signal: AbortSignal;
}

export interface Waiter {
  asker: Asker;
  resolve(ended: Ended): void;
}

/** A task that has not ended. */
export interface OpenTask {
  id: number;
  /** Askers with the same name get the same task. */
  name: string;
  task: Task;
  project?: string;
  need: Need;
  waiters: Set<Waiter>;
  /** Its current attempt. */
  job: Job;
  claim?: { worker: string; heardAt: number };
  faults: number;
  losses: number;
}
