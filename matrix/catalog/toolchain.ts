import * as z from 'zod';
import { providerSchema, usageShape } from './schema.ts';

export const PREFIX_ROOT = '/opt/compatrix';

/** What the solver is asked. `{platform}` in a package name is filled in for the base. */
export const solveRequestSchema = z.object({
  conda: z.array(z.string()),
  tools: z.array(z.string()),
  pins: z.array(z.string()),
  without: z.array(z.string()),
});
export type SolveRequest = z.infer<typeof solveRequestSchema>;

/** One version of a catalog entry, complete in itself: workers need no catalog. */
export const toolchainSchema = z.object({
  axis: z.string(),
  label: z.string(),
  version: z.string(),
  provider: providerSchema,
  /** Where it is in a cell; absent when it is part of the base image. */
  prefix: z.string().optional(),
  libraries: z.array(z.string()),
  install: z
    .object({
      solve: solveRequestSchema,
      omit: z.array(z.string()).optional(),
      shared: z.array(z.string()).optional(),
      script: z.string().optional(),
      files: z.record(z.string(), z.string()),
    })
    .optional(),
  ...usageShape,
});
export type Toolchain = z.infer<typeof toolchainSchema>;
