import type { Catalog } from '../catalog/catalog.ts';
import { causeIds } from '../diagnosis/causes.ts';
import { ENV_AXIS } from '../env-axis.ts';
import type { Axes } from '../result.ts';
import { Mistake } from '../spec/document.ts';
import type { KnownFailure } from '../spec/spec.ts';
import { unknownChoice } from '../spec/suggest.ts';
import { matchesVersion, splitLabel } from '../version.ts';
import { readLists } from './labels.ts';
import type { Target } from './target.ts';

export function readKnownFailures(
  catalog: Catalog,
  targets: Record<string, Target>,
  typed: KnownFailure[],
): KnownFailure[] {
  return typed.map((known, index) => {
    const path = ['known-failures', index];
    const tests = Object.entries(targets).flatMap(([name, target]) =>
      (known.target ?? name) === name ? target.tests : [],
    );
    const choices = { target: Object.keys(targets), test: tests.map(({ name }) => name), cause: causeIds };
    for (const key of ['target', 'test', 'cause'] as const) {
      const value = known[key];
      if (value !== undefined && !choices[key].includes(value))
        throw new Mistake([...path, key], unknownChoice(key, value, choices[key]));
    }
    return { ...known, where: readLists(catalog, known.where, [...path, 'where']) };
  });
}

/** `cuda: 12` stands for every 12.x, and `compiler: clang` for every clang. */
export function appliesTo(known: KnownFailure, target: string, axes: Axes): boolean {
  const covers = (axis: string, wanted: string, actual: string): boolean =>
    axis.startsWith(ENV_AXIS)
      ? actual === wanted
      : matchesVersion(actual, wanted) || splitLabel(actual).family === wanted;
  return (
    (known.target ?? target) === target &&
    Object.entries(known.where).every(([axis, values]) => {
      const actual = axes[axis];
      return actual !== undefined && values.some((wanted) => covers(axis, wanted, actual));
    })
  );
}
