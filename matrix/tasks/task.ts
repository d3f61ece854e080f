import * as z from 'zod';
import { baseSchema } from '../catalog/schema.ts';
import { solveRequestSchema } from '../catalog/toolchain.ts';
import { digestOf, digestSchema } from '../digest.ts';
import { gpuNeedSchema, type Need } from './need.ts';
import { basePinSchema, pinnedToolchainSchema, platformSchema } from './pins.ts';

/** Everything that a cell's commands see. */
export const environmentSchema = z.object({
  base: basePinSchema,
  toolchains: z.array(pinnedToolchainSchema),
  variables: z.record(z.string(), z.string()),
  setup: z.string().optional(),
  sources: z.array(z.object({ folder: z.string(), digest: digestSchema })),
});
export type Environment = z.infer<typeof environmentSchema>;

const contained = {
  environment: environmentSchema,
  limits: z.object({ seconds: z.number(), memory: z.number().optional(), shm: z.number(), disk: z.number() }),
};

export const buildTaskSchema = z.object({
  kind: z.literal('build'),
  ...contained,
  configure: z.string().optional(),
  build: z.string().optional(),
  artifacts: z.array(z.string()),
  /** What to store beside the artifacts; absent means all that it added or changed. */
  keep: z.array(z.string()).optional(),
  /** Not part of the key, since no cache may change a verdict. */
  compileCache: z.object({ toolchain: pinnedToolchainSchema, readOnly: z.boolean() }).optional(),
  /** The second build of a reproducibility check, which differs in all that should not matter. */
  twin: z.object({ firstJobs: z.number().optional() }).optional(),
});
export type BuildTask = z.infer<typeof buildTaskSchema>;

export const testTaskSchema = z.object({
  kind: z.literal('test'),
  ...contained,
  name: z.string(),
  output: digestSchema.optional(),
  run: z.string(),
  expect: z.array(z.string()),
  junit: z.string().optional(),
  retries: z.number(),
  gpus: gpuNeedSchema.optional(),
});
export type TestTask = z.infer<typeof testTaskSchema>;

export const taskSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('base'), base: baseSchema }),
  z.object({ kind: z.literal('solve'), request: solveRequestSchema, platform: platformSchema }),
  buildTaskSchema,
  testTaskSchema,
]);
export type Task = z.infer<typeof taskSchema>;
export type CellTask = BuildTask | TestTask;

export function isCellTask(task: Task): task is CellTask {
  return task.kind === 'build' || task.kind === 'test';
}

/** A digest of all that can change the task's outcome, but for the hardware. `harness` stands for compatrix itself. */
export function taskKey(task: Task, harness: string): string {
  if (!isCellTask(task)) return digestOf(task);
  const { base, toolchains } = task.environment;
  const environment = { ...task.environment, base: base.content, toolchains: toolchains.map(({ id }) => id) };
  return digestOf({ ...task, environment, compileCache: undefined, harness });
}

export function needOf(task: Task): Need {
  if (!isCellTask(task)) return {};
  return { arch: task.environment.base.arch, gpus: task.kind === 'test' ? task.gpus : undefined };
}

export function cachedContents({ environment }: BuildTask, part: 'compilers' | 'steps'): string[] {
  return environment.toolchains.flatMap(({ cacheable, contents, id }) => (cacheable === part ? [contents ?? id] : []));
}

/**
 * Builds that share a name here compile much the same files, so the first of them warms the cache for the rest:
 * C and C++ for the first name, and CUDA for the second.
 */
export function siblingGroups(task: Task): string[] {
  if (task.kind !== 'build' || !task.compileCache) return [];
  const { environment, configure, build } = task;
  const { base, sources, variables } = environment;
  const compilers = cachedContents(task, 'compilers');
  const wide = digestOf({ base: base.content, sources, variables, compilers, configure, build });
  return [wide, ...cachedContents(task, 'steps').map((toolkit) => wide + toolkit)];
}
