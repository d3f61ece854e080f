import { stringify } from 'yaml';
import * as z from 'zod';
import { InputError } from '../input-error.ts';
import { DataFile } from '../spec/document.ts';
import { fields, list } from '../spec/forms.ts';
import { YAML_SCHEMA } from '../spec/yaml-tree.ts';
import { basePinSchema, type Platform, solutionSchema, sourcePinSchema } from '../tasks/pins.ts';

export const LOCK_FILE = 'compatrix.lock';
const VERSION = '1';

/** A short digest of what the matrix and the catalog asked for, by which a stale entry is told. */
const request = z.string();
const packages = list(solutionSchema.shape.packages.element);

const lockSchema = fields({
  version: z.literal(
    VERSION,
    `this compatrix reads version ${VERSION} of the lock file; upgrade it to read a newer one`,
  ),
  bases: z.record(z.string(), fields({ request, ...basePinSchema.shape })).default({}),
  sources: z.record(z.string(), fields(sourcePinSchema.shape)).default({}),
  toolchains: z.record(z.string(), fields({ request, packages, tools: packages.optional() })).default({}),
  /** For the reader only. */
  unpinned: list(z.string()).optional(),
});
export type Lock = Omit<z.infer<typeof lockSchema>, 'version'>;

export function readLock(text: string): Lock {
  try {
    return new DataFile(LOCK_FILE, text).parse(lockSchema);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${error.message}\nRestore the file, or write it anew with "compatrix lock --update".`);
  }
}

export function writeLock({ bases, sources, toolchains, unpinned }: Lock): string {
  const body = stringify(
    { bases, sources, toolchains, unpinned: unpinned?.length ? unpinned : undefined },
    { ...YAML_SCHEMA, sortMapEntries: true, lineWidth: 0, aliasDuplicateObjects: false },
  );
  return `# Written by "compatrix lock". Commit it, and move it with "compatrix lock --update".\nversion: ${VERSION}\n${body}`;
}

/** A toolchain is locked once for each platform among the bases that it is used on. */
export function lockedName(toolchain: string, { arch, glibc }: Platform): string {
  return `${toolchain} on ${arch} glibc ${glibc}`;
}
