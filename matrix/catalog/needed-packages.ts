import picomatch from 'picomatch';
import * as z from 'zod';
import { packageName } from './catalog.ts';

export const solvedPackageSchema = z.object({
  name: z.string(),
  subdir: z.string(),
  fn: z.string(),
  sha256: z.string(),
  // Some releases of micromamba print null for none.
  depends: z
    .array(z.string())
    .nullish()
    .transform((specs) => specs ?? []),
});

/** A solution without the packages that match `without`, and without those that only they need. */
export function neededPackages<T extends { name: string; depends: string[] }>(
  solution: T[],
  specs: string[],
  without: string[],
): T[] {
  const allowed = solution.filter(({ name }) => !without.some((glob) => picomatch.isMatch(name, glob)));
  const byName = new Map(allowed.map((each) => [each.name, each]));
  const needed = new Set(specs.map(packageName));
  for (const name of needed) for (const spec of byName.get(name)?.depends ?? []) needed.add(packageName(spec));
  return allowed.filter(({ name }) => needed.has(name));
}
