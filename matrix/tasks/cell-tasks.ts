import { ENV_AXIS } from '../env-axis.ts';
import { cellDefaults } from '../limits.ts';
import type { PlannedCell } from '../plan/plan.ts';
import type { Target, Test } from '../plan/target.ts';
import type { Unserved } from './outcome.ts';
import type { BuildTask, Environment, TestTask } from './task.ts';

/** The exact base, toolchains and sources of one task. */
export type Pinned = Pick<Environment, 'base' | 'toolchains' | 'sources'>;

export function buildTask(target: Target, cell: PlannedCell, pinned: Pinned): BuildTask {
  return {
    kind: 'build',
    ...contain(target, cell, pinned),
    configure: target.configure,
    build: target.build,
    artifacts: target.artifacts ?? [],
    keep: target.tests.length > 0 ? target.keep : [],
  };
}

export function testTask(
  target: Target,
  cell: PlannedCell,
  test: Test,
  pinned: Pinned,
  output?: string,
): TestTask | Unserved {
  const { toolchains } = pinned;
  const gpuRuntime = toolchains.find(({ device }) => device === 'gpu');
  const cpuRuntime = toolchains.find(({ device }) => device === 'cpu');
  const vendor = (gpuRuntime ?? toolchains.find((toolchain) => toolchain.vendor))?.vendor;
  const needsGpu = test.needs === 'gpu' || (test.needs === undefined && gpuRuntime !== undefined);
  if (needsGpu && cpuRuntime && !vendor) {
    return { kind: 'unserved', reason: `it needs a GPU, and ${cpuRuntime.label} runs on the CPU` };
  }
  return {
    kind: 'test',
    ...contain(target, cell, pinned, test),
    name: test.name,
    output,
    run: test.run,
    expect: test.expect ?? [],
    junit: test.junit,
    retries: test.retries ?? 0,
    gpus: needsGpu ? { count: test.gpus ?? 1, vendor, kind: cell.axes.gpu, driver: cell.axes.driver } : undefined,
  };
}

function contain(
  target: Target,
  cell: PlannedCell,
  pinned: Pinned,
  test?: Test,
): Pick<BuildTask, 'environment' | 'limits'> {
  const fromAxes = Object.entries(cell.axes).flatMap(([axis, value]) =>
    axis.startsWith(ENV_AXIS) ? [[axis.slice(ENV_AXIS.length), value]] : [],
  );
  return {
    environment: {
      ...pinned,
      variables: { ...target.env, ...Object.fromEntries(fromAxes), ...test?.env },
      setup: target.setup,
    },
    limits: {
      seconds: (test ?? target).timeout,
      memory: target.memory,
      shm: target.shm ?? cellDefaults.shmBytes,
      disk: target.disk ?? cellDefaults.diskBytes,
    },
  };
}
