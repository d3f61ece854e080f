import * as z from 'zod';
import { InputError } from '../input-error.ts';
import { limits, theLimit } from '../limits.ts';
import { DataFile } from './document.ts';
import { choice, count, duration, fields, innerPath, isRecord, list, size, text, variables } from './forms.ts';
import { type Source, sourceSchema } from './source.ts';

export const projectNameSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._+-]{0,99}$/u, 'use up to 100 letters, digits, spaces and . _ + -')
  .toLowerCase()
  .normalize('NFC');

const title = text
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, 'holds a control character');
const value = z.preprocess((input) => input ?? '', text.max(1000));
const selection = z.record(z.string(), value);
// Each item must succeed, even one such as `make && make install`, whose failure bash -e would pass over.
const command = list(text).transform((items) => items.join('\n(exit $?)\n'));
const timeout = duration.refine((seconds) => seconds > 0, 'must be more than zero');

const matrixSchema = z.preprocess(
  (input) => {
    if (!isRecord(input)) return input;
    const reserved = (key: string): string => (/^(in|ex)clude$/i.test(key) ? key.toLowerCase() : key);
    return Object.fromEntries(Object.entries(input).map(([key, values]) => [reserved(key), values]));
  },
  z
    .object({ include: list(selection).optional(), exclude: list(selection).optional() })
    .catchall(list(value, limits.cells)),
);

export interface MatrixSpec {
  axes: Record<string, string[]>;
  include: Record<string, string>[];
  exclude: Record<string, string>[];
}

const matrix = matrixSchema.transform(({ include = [], exclude = [], ...axes }): MatrixSpec => ({
  axes,
  include,
  exclude,
}));

const testSchema = fields({
  name: title.optional(),
  run: command,
  needs: choice(['gpu', 'cpu']).optional().describe('cpu runs it without a GPU even under a GPU-only runtime'),
  gpus: count(1, 64).optional(),
  expect: list(text.min(1).max(4096), 20).optional().describe('Text that the output must hold'),
  timeout: timeout.optional(),
  env: variables.optional(),
  retries: count(0, 10).optional(),
  junit: innerPath.optional().describe('A report to read its cases from'),
  with: selection.optional().describe('Other toolchains at run time'),
});

export const targetFields = {
  source: sourceSchema.optional(),
  inputs: z.record(innerPath, sourceSchema).optional().describe('More sources, by folder, since cells have no network'),
  uses: list(z.string()).optional().describe('The axes that it varies with; by default all'),
  matrix: matrix.optional().describe('Axes of its own'),
  packages: list(
    text.max(200).regex(/^\w[\w.-]*([ =<>!][\w.*=<>!,|+ -]*)?$/, 'expected a conda-forge package, such as hdf5=1.14'),
    100,
  ).optional(),
  env: variables.optional(),
  setup: command.optional().describe('Sourced before probes and steps'),
  configure: command.optional(),
  build: command.optional(),
  artifacts: list(innerPath).optional().describe('Must exist; hashed and checked for unresolved libraries and symbols'),
  keep: list(innerPath).optional().describe("What tests need of the build's output, beside the artifacts"),
  timeout: timeout.optional(),
  memory: size.refine((bytes) => bytes >= 2 ** 25, 'must be 32MB or more').optional(),
  shm: size.optional(),
  disk: size.optional(),
  tests: list(
    z.preprocess((input) => (typeof input === 'string' ? { run: input } : input), testSchema),
    limits.testsPerTarget,
  ).optional(),
};

const targetSchema = fields({ recipe: z.string().optional(), ...targetFields });

const knownFailureSchema = fields({
  where: z.record(z.string(), list(value)).default({}),
  target: z.string().optional(),
  test: z.string().optional(),
  cause: z.string().toLowerCase().optional(),
});

export const specSchema = fields({
  name: projectNameSchema.describe('The project: history, caches and tokens are scoped to it'),
  matrix: matrix.optional(),
  coverage: choice(['all', 'pairwise']).optional(),
  targets: z
    .record(title, targetSchema)
    .refine((targets) => Object.keys(targets).length > 0, 'name at least one target')
    .refine((targets) => Object.keys(targets).length <= limits.targets, `more than ${theLimit('targets')}`),
  'known-failures': list(knownFailureSchema).default([]),
});

export type Spec = z.infer<typeof specSchema>;
export type TargetSpec = z.infer<typeof targetSchema>;
export type TestSpec = z.infer<typeof testSchema>;
export type KnownFailure = z.infer<typeof knownFailureSchema>;

export const DEFAULT_FILE = 'compatrix.yaml';

export function readSpec(source: string, name: string = DEFAULT_FILE): { spec: Spec; file: DataFile } {
  if (Buffer.byteLength(source) > limits.matrixBytes)
    throw new InputError(`${name} is larger than ${theLimit('matrixBytes')}.`);
  const file = new DataFile(name, source);
  return { spec: file.parse(specSchema), file };
}

/** A target with neither a source nor a recipe builds the folder of the matrix file. */
export function mainSource(target: TargetSpec): Source | undefined {
  return target.source ?? (target.recipe ? undefined : { path: '.' });
}

/** The folders and archives that a submitter has to upload. */
export function localPaths(spec: Spec): string[] {
  const sources = Object.values(spec.targets).flatMap((target) => [
    mainSource(target),
    ...Object.values(target.inputs ?? {}),
  ]);
  return [...new Set(sources.flatMap((source) => (source && 'path' in source ? [source.path] : [])))];
}
