import * as z from 'zod';
import { choice, fields, list, variableName } from '../spec/forms.ts';

const words = list(z.string());

export const axisSchema = fields({
  description: z.string(),
  phase: choice(['build', 'test', 'both']).default('both'),
  default: z.string().optional(),
  always: z.stringbool().default(false),
  implies: words.default([]),
  /** Globs of library names that an artifact may load only from this axis's toolchain. */
  libraries: words.default([]),
  /** Globs of conda packages that a target's `packages` never bring into a cell. */
  owns: words.default([]),
  /** Pins for solving `packages` when the cell has no entry of this axis that gives its own. */
  constrains: words.default([]),
});
export type Axis = z.infer<typeof axisSchema>;

/** How a toolchain is put to use in a cell. */
export const usageShape = {
  env: z.record(variableName, z.string()).optional(),
  paths: z.record(variableName, words).optional(),
  setup: z.string().optional(),
  /** Commands that print a version. The one named as the axis must match the label, and all must exit 0. */
  probes: z.record(z.string(), z.string()).optional(),
  /** What of it starts through the compile cache: its C and C++ compilers, or the inner steps of nvcc. */
  cacheable: choice(['compilers', 'steps']).optional(),
  vendor: choice(['nvidia', 'amd', 'intel']).optional(),
  device: choice(['gpu', 'cpu']).optional(),
};

const versionedShape = {
  ...usageShape,
  note: z.string().optional(),
  conda: words.optional(),
  tools: words.optional(),
  /** Limits on packages that the solver may or may not choose. */
  pins: words.optional(),
  without: words.optional(),
  /** Globs of files that no build reads, which are deleted to save disk. */
  omit: words.optional(),
  /** Globs of the names of packages that are unpacked once for all the toolchains that hold them. */
  shared: words.optional(),
  script: z.string().optional(),
  files: words.optional(),
  folder: z.string().startsWith('/').optional(),
  extras: z.record(z.string(), words).optional(),
  constrains: words.optional(),
  substitutes: z.record(z.string(), z.string()).optional(),
  supports: fields({
    compilers: z.record(z.string(), z.string()).optional(),
    sm: z.tuple([z.coerce.number(), z.coerce.number()]).optional(),
    driver: z.string().optional(),
  }).optional(),
};

export const providerSchema = z.enum(['conda', 'script', 'system', 'host']);

export const entrySchema = fields({
  axis: z.string(),
  name: z.string().toLowerCase().default(''),
  versions: words.default(['']),
  provider: providerSchema,
  ...versionedShape,
  overrides: z.record(z.string(), fields(versionedShape)).default({}),
});
export type Entry = z.infer<typeof entrySchema>;

export const baseSchema = z.object({
  label: z.string(),
  image: z.string(),
  /** Lets `compatrix bootstrap` stand in for the image. */
  suite: z.string().optional(),
  apt: words.optional(),
  components: words.optional(),
  note: z.string().optional(),
});
export type Base = z.infer<typeof baseSchema>;

export const catalogFileSchema = fields({
  axes: z.record(z.string().regex(/^[a-z][a-z0-9-]*$/), axisSchema).default({}),
  bases: z.record(z.string(), fields(baseSchema.omit({ label: true }).shape)).default({}),
  toolchains: list(entrySchema).default([]),
  /** Toolchains that are no axis: `packages` and `compile-cache`. */
  supporting: z.record(z.string(), fields(versionedShape)).default({}),
});
export type CatalogFile = z.infer<typeof catalogFileSchema>;
