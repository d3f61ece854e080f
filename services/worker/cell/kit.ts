import { posix } from 'node:path';
import {
  CELL_HOSTNAME,
  CELL_USER,
  environmentScript,
  KIT_FOLDER,
  TWIN_HOSTNAME,
  WORK_FOLDER,
} from '../../../matrix/cell/environment-script.ts';
import { probesFor } from '../../../matrix/cell/probes.ts';
import { assignments, type ShellValues } from '../../../matrix/cell/shell-text.ts';
import { limits } from '../../../matrix/limits.ts';
import type { PinnedToolchain } from '../../../matrix/tasks/pins.ts';
import type { CellTask } from '../../../matrix/tasks/task.ts';
import { containerScript } from '../../contract/installation.ts';
import type { EngineInfo } from '../engine/engine.ts';
import type { GpuLease } from '../gpus/gpu-pool.ts';
import type { ScriptJob } from '../script.ts';
import { mountOf } from '../toolchains/volumes.ts';

/** The user's commands, by step, in order. */
export function stepsOf(task: CellTask): Record<string, string> {
  const steps = task.kind === 'test' ? { test: task.run } : { configure: task.configure, build: task.build };
  return Object.fromEntries(Object.entries(steps).flatMap(([name, command]) => (command ? [[name, command]] : [])));
}

/** The archives to unpack in a cell, in order. */
export function archivesOf(task: CellTask): { folder: string; digest: string }[] {
  const output = task.kind === 'test' && task.output ? [{ folder: '.', digest: task.output }] : [];
  return [...task.environment.sources, ...output].map(({ folder, digest }) => ({
    folder: posix.join(WORK_FOLDER, folder),
    digest,
  }));
}

/** What images/scripts/cell.sh needs to run the task. `preamble` is shell that comes before the environment. */
export function cellKit(
  task: CellTask,
  mounted: PinnedToolchain[],
  preamble: string,
): { values: ShellValues; files: Record<string, string> } {
  const steps = stepsOf(task);
  const build = task.kind === 'build' ? task : undefined;
  const keep = build ? (build.keep ?? ['.']) : [];
  const inFolder = (folder: string, texts: Record<string, string>, ending = ''): Record<string, string> =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [`${folder}/${name}${ending}`, `${text}\n`]));
  return {
    values: {
      KIND: task.kind,
      WORK: WORK_FOLDER,
      INSTALLED: mounted.flatMap(({ contents, prefix }) => (contents && prefix ? [prefix] : [])),
      STEPS: Object.keys(steps),
      ARTIFACTS: build?.artifacts ?? [],
      KEEP: keep,
      COLLECT: build && keep.length + build.artifacts.length > 0 ? 'yes' : '',
      JUNIT: task.kind === 'test' ? task.junit : '',
      DIRECT_RECORDS: '',
      HOLD: '',
      MOST_ARTIFACTS: limits.artifacts,
      REPORT_BYTES: limits.reportBytes,
    },
    files: {
      ...Object.fromEntries(
        ['enter.sh', 'probe.sh', 'load.sh', 'output.sh', 'direct-mode.sh', 'equal-headers.sh'].map((name) => [
          name,
          containerScript(name),
        ]),
      ),
      'bin/nproc': containerScript('nproc.sh'),
      'env.sh': preamble + environmentScript(task.environment),
      ...inFolder('probes', probesFor(task)),
      ...inFolder('steps', steps, '.sh'),
    },
  };
}

/** Tells the build tools how many cores to use. MAKEFLAGS is left alone: not every Makefile is safe in parallel. */
export function parallelism(jobs: number): string {
  return `${assignments({ JOBS: jobs, CMAKE_BUILD_PARALLEL_LEVEL: jobs }, 'export')}export PATH=${KIT_FOLDER}/bin:$PATH\n`;
}

/** A cell may use half of the engine's memory unless its target says otherwise. */
export function memoryOf(task: CellTask, { memory }: EngineInfo): number {
  return task.limits.memory ?? Math.floor(memory / 2);
}

/** The container of a cell, with its toolchains read-only. */
export function cellContainer(
  task: CellTask,
  image: string,
  engine: EngineInfo,
  lease?: GpuLease,
): Omit<ScriptJob['container'], 'purpose'> {
  return {
    image,
    user: CELL_USER,
    hostname: task.kind === 'build' && task.twin ? TWIN_HOSTNAME : CELL_HOSTNAME,
    mounts: task.environment.toolchains.flatMap(mountOf),
    limits: { memory: memoryOf(task, engine), shm: task.limits.shm, processes: limits.processes },
    gpus: lease?.passthrough,
    locks: lease?.locks,
  };
}
