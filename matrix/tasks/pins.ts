import * as z from 'zod';
import type { SolveRequest, Toolchain } from '../catalog/toolchain.ts';
import { toolchainSchema } from '../catalog/toolchain.ts';
import type { ShellValues } from '../cell/shell-text.ts';
import { digestOf, digestSchema } from '../digest.ts';

export const platformSchema = z.object({
  arch: z.enum(['amd64', 'arm64', 'ppc64le']),
  glibc: z.string().regex(/^\d+\.\d+$/),
});
export type Platform = z.infer<typeof platformSchema>;

export const basePinSchema = platformSchema.extend({
  /** Digest of the image's layers and variables, which is the same on every engine that holds it. */
  content: digestSchema,
  /** A name under which to look for it: a registry digest where there is one. */
  image: z.string(),
  /** For a base that adds Debian packages: those that were installed. A record, since they cannot be pinned. */
  debs: z.array(z.string()).optional(),
});
export type BasePin = z.infer<typeof basePinSchema>;

/** `linux-64/name-version-build.conda#sha256`: the exact file, wherever the channel is mirrored. */
const packageSchema = z
  .string()
  .regex(/^[\w-]+\/[\w.+!-]+\.(conda|tar\.bz2)#[0-9a-f]{64}$/, 'expected SUBDIR/NAME-VERSION-BUILD.conda#SHA256');

export const solutionSchema = z.object({ packages: z.array(packageSchema), tools: z.array(packageSchema).optional() });
export type Solution = z.infer<typeof solutionSchema>;

export const sourcePinSchema = z.object({
  /** Of the source as stored: a tar with fixed order, times and owners. */
  digest: digestSchema,
  commit: z
    .string()
    .regex(/^[0-9a-f]{40,64}$/)
    .optional(),
  /** Of the archive as downloaded. */
  sha256: digestSchema.optional(),
  version: z.string().optional(),
});
export type SourcePin = z.infer<typeof sourcePinSchema>;

export const pinnedToolchainSchema = toolchainSchema.extend({
  /** Digest of everything here. */
  id: digestSchema,
  solution: solutionSchema.optional(),
  /** Digest of what is installed, which names its volume. */
  contents: digestSchema.optional(),
});
export type PinnedToolchain = z.infer<typeof pinnedToolchainSchema>;

export function pinToolchain(toolchain: Toolchain, solution?: Solution): PinnedToolchain {
  const { prefix, version, install } = toolchain;
  const contents =
    install &&
    digestOf({
      prefix,
      solution,
      omit: install.omit,
      script: install.script && [install.script, install.files, version],
    });
  return { ...toolchain, solution, contents, id: digestOf({ toolchain, solution }) };
}

/** What images/scripts/install.sh is told of a toolchain, beside its packages. */
export function installValues({
  prefix,
  version,
  install,
}: Pick<Toolchain, 'prefix' | 'version' | 'install'>): ShellValues {
  const { omit = [], shared = [], script } = install ?? {};
  return { PREFIX: prefix, VERSION: version, OMIT: omit, SHARED: shared, SCRIPT: script };
}

export function solveKey(request: SolveRequest, { arch, glibc }: Platform): string {
  return digestOf({ request, arch, glibc });
}

export function toolchainVolume({ axis, contents = '' }: Pick<PinnedToolchain, 'axis' | 'contents'>): string {
  return `compatrix-${axis}-${contents.slice(0, 24)}`;
}
