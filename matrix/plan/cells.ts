import { type Catalog, WORKER_AXES } from '../catalog/catalog.ts';
import { ENV_AXIS } from '../env-axis.ts';
import type { Axes, Combination } from '../result.ts';
import { Mistake } from '../spec/document.ts';
import { expand } from './expand.ts';
import { type Tally, widthOf } from './tally.ts';
import { EVERY_VARIABLE, type Target } from './target.ts';

export interface Choice extends Combination {
  /** The base and each toolchain axis that applies, with defaults filled in. */
  labels: Axes;
}

/** One choice for each distinct combination of the axes that the target uses. */
export function chooseCells(catalog: Catalog, name: string, target: Target, shared: Axes[], tally: Tally): Choice[] {
  const path = ['targets', name];
  const own = target.matrix ? expand(target.matrix, [...path, 'matrix']) : [{}];
  const ownAxes = new Set(own.flatMap((combination) => Object.keys(combination)));
  const always = [...catalog.axes].flatMap(([axis, { always }]) => (always ? [axis] : []));
  const declared = target.uses && withImplied(catalog, [...target.uses, ...ownAxes, ...always]);
  const isUsed = (axis: string): boolean =>
    !declared ||
    declared.has(axis) ||
    WORKER_AXES.includes(axis) ||
    (axis.startsWith(ENV_AXIS) && declared.has(EVERY_VARIABLE));
  const hasGpuTest = gpuTestCheck(catalog, target);
  const narrow = (combinations: Axes[]): Axes[] =>
    distinct(
      combinations,
      (axis, combination) => isUsed(axis) && (!WORKER_AXES.includes(axis) || hasGpuTest(combination)),
    );

  const outer = narrow(shared);
  tally.add('combinations', outer.length * own.length, path);
  tally.add('combinationBytes', outer.length * own.length * (widthOf(outer) + widthOf(own)), path);
  const all = target.matrix ? narrow(outer.flatMap((axes) => own.map((more) => ({ ...axes, ...more })))) : outer;
  return all.map((axes) => {
    const labels: Axes = {};
    const applied = declared ?? withImplied(catalog, [...Object.keys(axes), ...always]);
    for (const [axis, definition] of catalog.axes) {
      if (!applied.has(axis) || WORKER_AXES.includes(axis)) continue;
      const label = axes[axis] ?? definition.default;
      if (label === undefined)
        throw new Mistake([...path, 'uses'], `The ${axis} axis has no default. Give it a value in the matrix.`);
      labels[axis] = label;
    }
    return { target: name, axes, labels };
  });
}

export function withImplied(catalog: Catalog, axes: string[]): Set<string> {
  const all = new Set(axes);
  for (const axis of all) for (const implied of catalog.axes.get(axis)?.implies ?? []) all.add(implied);
  return all;
}

function gpuTestCheck(catalog: Catalog, { tests, uses }: Target): (combination: Axes) => boolean {
  const needs = new Set(tests.map((test) => test.needs));
  const used = uses && new Set(uses);
  const isGpuRuntime = ([axis, label]: [string, string]): boolean =>
    (used?.has(axis) ?? true) && catalog.find(axis, label)?.device === 'gpu';
  return (combination) => needs.has('gpu') || (needs.has(undefined) && Object.entries(combination).some(isGpuRuntime));
}

/** Of the combinations that agree on the axes that are kept, the first, with only those axes. */
function distinct(combinations: Axes[], keeps: (axis: string, combination: Axes) => boolean): Axes[] {
  const found = new Map<string, Axes>();
  for (const combination of combinations) {
    const kept = Object.keys(combination).filter((axis) => keeps(axis, combination));
    const key = kept
      .toSorted()
      .map((axis) => `${axis}\0${combination[axis]}`)
      .join('\0');
    if (!found.has(key)) found.set(key, Object.fromEntries(kept.map((axis) => [axis, combination[axis] ?? ''])));
  }
  return [...found.values()];
}
