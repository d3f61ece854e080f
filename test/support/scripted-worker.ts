import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { digestOf } from '../../matrix/digest.ts';
import type { Outcome, Report } from '../../matrix/tasks/outcome.ts';
import type { PinnedToolchain } from '../../matrix/tasks/pins.ts';
import type { CellTask, Task } from '../../matrix/tasks/task.ts';
import { Client } from '../../services/contract/client.ts';
import { HARNESS } from '../../services/contract/installation.ts';
import type { WorkerProfile } from '../../services/contract/resources.ts';
import { workerEndpoints } from '../../services/contract/worker-endpoints.ts';
import { Subscriptions } from '../../services/worker/subscriptions.ts';

export function report(fields: Partial<Report> = {}): Report {
  return { kind: 'report', versions: {}, steps: [], artifacts: [], logLines: 0, ...fields };
}

export type Script = (task: CellTask, attempt: { id: string; client: Client }) => Outcome | Promise<Outcome>;

/** A worker with no engine, for faults and scale: it speaks the real protocol, and `script` says how each task ends. */
export async function startScriptedWorker(
  server: { url: string; redis: string; token: string },
  script: Script = () => report(),
  profile: Partial<WorkerProfile> = {},
) {
  const id = randomUUID();
  const client = new Client(server.url, server.token);
  const held = new Set<string>();
  const tasks: CellTask[] = [];
  const aborted = new Set<string>();
  const refusals: unknown[] = [];
  const perform = (task: Task, attempt: string): Outcome | Promise<Outcome> => {
    if (task.kind === 'base')
      return {
        kind: 'base',
        pin: { image: task.base.image, content: digestOf(task.base.image), arch: 'amd64', glibc: '2.36' },
      };
    if (task.kind === 'solve')
      return { kind: 'solve', solution: { packages: [`linux-64/made-up-1-0.conda#${digestOf(task.request)}`] } };
    tasks.push(task);
    return script(task, { id: attempt, client });
  };
  const take = async (attempt: string) => {
    const params = { id: attempt };
    held.add(attempt);
    try {
      const { task } = await client.call(workerEndpoints.claim, { params, body: { worker: id } });
      await client.call(workerEndpoints.finish, { params, body: await perform(task, attempt) });
    } catch (error) {
      refusals.push(error);
    }
    held.delete(attempt);
  };
  const subscriptions = new Subscriptions(server.redis, take, pino({ level: 'silent' }));
  const whole = {
    name: 'scripted',
    arch: 'amd64',
    cpu: 'a CPU',
    cores: 4,
    memory: 2 ** 33,
    slots: 4,
    engine: 'none',
    labels: [],
    gpus: [],
    ...profile,
  };
  let ahead: PinnedToolchain[] = [];
  let stopping: Promise<void> | undefined;
  const beat = async (state: 'online' | 'offline') => {
    const orders = await client.call(workerEndpoints.heartbeat, {
      params: { id },
      body: { harness: HARNESS, profile: whole, state, attempts: [...held] },
    });
    for (const attempt of orders.abort) aborted.add(attempt);
    ({ ahead } = orders);
    if (!stopping) subscriptions.follow(orders);
  };
  await beat('online');
  const beats = setInterval(() => void beat('online').catch(() => undefined), 100);
  /** Goes quiet without a word, as a worker that was cut off. */
  const vanish = () => (clearInterval(beats), (stopping ??= subscriptions.close()));
  return {
    id,
    tasks,
    aborted,
    refusals,
    ahead: () => ahead,
    vanish,
    leave: () => vanish().then(() => beat('offline')),
  };
}
