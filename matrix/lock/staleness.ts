import type { Base } from '../catalog/schema.ts';
import type { SolveRequest } from '../catalog/toolchain.ts';
import { digestOf } from '../digest.ts';
import { type Plan, sourcesOf, toolchainsOf } from '../plan/plan.ts';
import { isRemote, sourceName } from '../spec/source.ts';
import { type Lock, lockedName } from './lock-file.ts';

export function requestMark(request: Base | SolveRequest): string {
  return digestOf({ ...request, note: undefined }).slice(0, 12);
}

/** Splits a lock into the entries that the plan can use, and sentences on what else the plan needs. */
export function matchLock(lock: Lock, plan: Plan): { usable: Lock; stale: string[] } {
  const usable: Lock = { bases: {}, sources: {}, toolchains: {} };
  const stale = new Set<string>();
  const take = <T extends object>(
    from: Record<string, T>,
    to: Record<string, T>,
    name: string,
    title: string,
    mark?: string,
  ): void => {
    const entry = Object.hasOwn(from, name) ? from[name] : undefined;
    if (!entry) stale.add(`${title} is not in it`);
    else if ('request' in entry && entry.request !== mark) stale.add(`${title} has changed in the catalog`);
    else to[name] = entry;
  };
  for (const [label, base] of Object.entries(plan.bases))
    take(lock.bases, usable.bases, label, `base ${label}`, requestMark(base));
  for (const name of sourcesOf(plan).filter(isRemote).map(sourceName)) take(lock.sources, usable.sources, name, name);
  const marks = new Map(
    Object.entries(plan.toolchains).map(([name, { install }]) => [name, install && requestMark(install.solve)]),
  );
  for (const cell of plan.cells) {
    const base = lock.bases[cell.labels.base ?? ''];
    for (const name of toolchainsOf(cell)) {
      if (base && marks.get(name))
        take(lock.toolchains, usable.toolchains, lockedName(name, base), name, marks.get(name));
    }
    // The compile cache changes no result, so a lock without it is not stale.
    const cache = base && cell.compileCache && lockedName(cell.compileCache, base);
    const entry = cache && lock.toolchains[cache];
    if (entry && entry.request === marks.get(cell.compileCache ?? '')) usable.toolchains[cache] = entry;
  }
  return { usable, stale: [...stale] };
}
