import type { FileHandle } from 'node:fs/promises';
import { readProbes } from '../../../matrix/cell/probes.ts';
import type { Observation } from '../../../matrix/diagnosis/observed.ts';
import { limits } from '../../../matrix/limits.ts';
import { remember } from '../../../matrix/memoize.ts';
import type { Step } from '../../../matrix/result.ts';
import type { CellTask } from '../../../matrix/tasks/task.ts';
import { PermanentFault } from '../permanent-fault.ts';
import type { RunningScript } from '../script.ts';
import type { CellLog, LogPosition } from './cell-log.ts';
import { stepsOf } from './kit.ts';

const DISK_CHECK_MS = 2000;
const CHECK_SECONDS = 300;

export interface ObservedStep extends Step {
  from: LogPosition;
  to: LogPosition;
}

/** What happened in one container, not yet judged. */
export interface Observed {
  versions: Record<string, string>;
  steps: ObservedStep[];
  /** The fields of the supervisor's other events, by name. */
  events: Map<string, string[][]>;
  /** The limit for which we ended it. */
  exceeded?: Observation;
  outputBytes: number;
}

/** Follows a cell's container to its end, and ends it early at a limit. The build's output goes to `output`. */
export async function observe(
  task: CellTask,
  { container, output: items }: RunningScript,
  log: CellLog,
  output: FileHandle,
): Promise<Observed> {
  const observed: Observed = { versions: {}, steps: [], events: new Map(), outputBytes: 0 };
  const { seconds, disk } = task.limits;
  const logStart = log.position.bytes;
  let stepStart = 0;
  const exceed = (limit: Observation): void => {
    observed.exceeded ??= limit;
    void container.remove();
  };
  const endStep = (exitCode?: number): void => {
    const step = observed.steps.at(-1);
    if (step && step.exitCode === undefined)
      Object.assign(step, { exitCode, to: log.position, seconds: Math.round(performance.now() - stepStart) / 1000 });
  };

  // The user's time covers only the user's commands. Our probes and checks source the user's setup, so they too need an end.
  let deadline: NodeJS.Timeout | undefined;
  let remainingMs = seconds * 1000;
  const startClock = (own: boolean): void => {
    const limit = own ? seconds : Math.max(seconds, CHECK_SECONDS);
    deadline = setTimeout(() => exceed({ kind: 'timeout', seconds: limit }), own ? remainingMs : limit * 1000);
  };
  let measuring = false;
  const measure = async (): Promise<void> => {
    if (measuring) return;
    measuring = true;
    if ((await container.diskUsage().catch(() => 0)) > disk) exceed({ kind: 'disk-limit', bytes: disk });
    measuring = false;
  };
  const diskWatch = setInterval(() => void measure(), DISK_CHECK_MS);

  const onEvent = async (name: string, fields: string[]): Promise<void> => {
    const [first = '', second] = fields;
    if (name === 'begin') {
      const command = stepsOf(task)[first];
      startClock(command !== undefined);
      if (command)
        await log.say(
          `==> ${task.kind === 'test' ? `test ${task.name}` : first}: ${command.trim().replace(/\n.*/s, ' …')}`,
        );
      observed.steps.push({ name: first, seconds: 0, from: log.position, to: log.position });
      stepStart = performance.now();
    } else if (name === 'end') {
      clearTimeout(deadline);
      if (first in stepsOf(task)) remainingMs -= performance.now() - stepStart;
      endStep(Number(second));
    } else if (name === 'process-limit') exceed({ kind: 'process-limit', limit: limits.processes });
    else if (name === 'probed') {
      const probed = readProbes(
        task.environment.toolchains,
        new Map(observed.events.get('probe') as [string, string][] | undefined),
      );
      if ('mismatch' in probed) throw new PermanentFault(probed.mismatch);
      observed.versions = probed.versions;
    } else remember(observed.events, name, () => []).push(fields);
  };

  try {
    for await (const item of items) {
      if (observed.exceeded) break;
      if (item.kind === 'event') await onEvent(item.name, item.fields);
      else if (item.kind === 'log') {
        await log.write(item.data);
        if (log.position.bytes - logStart > limits.logBytes) exceed({ kind: 'log-limit', bytes: limits.logBytes });
      } else {
        await output.appendFile(item.data);
        if ((observed.outputBytes += item.data.length) > limits.outputBytes)
          exceed({ kind: 'disk-limit', bytes: limits.outputBytes });
      }
    }
  } catch (error) {
    // Removing the container cuts its output short.
    if (!observed.exceeded) throw error;
  } finally {
    clearTimeout(deadline);
    clearInterval(diskWatch);
  }
  endStep();
  if (observed.exceeded) return observed;
  const exitCode = await container.gone;
  if (exitCode !== 0 || !observed.events.has('finished'))
    throw new Error(`The cell's container ended early, with exit code ${exitCode}.`);
  return observed;
}
