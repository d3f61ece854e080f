import type { Axes } from '../result.ts';
import { Mistake, type Path } from '../spec/document.ts';
import type { MatrixSpec } from '../spec/spec.ts';
import { unknownChoice } from '../spec/suggest.ts';

/** The combinations of a matrix, with `include` and `exclude` as GitHub Actions defines them. */
export function expand({ axes, include, exclude }: MatrixSpec, path: Path = []): Axes[] {
  exclude.forEach((entry, index) => {
    const stranger = Object.keys(entry).find((axis) => !(axis in axes));
    if (stranger) {
      throw new Mistake(
        [...path, 'exclude', index, stranger],
        unknownChoice('axis of this matrix', stranger, Object.keys(axes)),
      );
    }
  });
  const exclusions = exclude.map((entry) => Object.entries(entry));
  const original = product(axes).filter((combination) => !exclusions.some((pairs) => holds(combination, pairs)));
  const added: Axes[] = [];
  for (const entry of include) {
    // An entry extends every original combination whose original values it leaves as they are, or else stands alone.
    const conditions = Object.entries(entry).filter(([axis]) => axis in axes);
    const extended = original.filter((combination) => holds(combination, conditions));
    for (const combination of extended) Object.assign(combination, entry);
    if (extended.length === 0) added.push({ ...entry });
  }
  const combinations = [...original, ...added];
  if (combinations.length > 0) return combinations;
  throw new Mistake(path, exclude.length > 0 ? 'The matrix is empty: exclude removes every combination.' : EMPTY);
}

export const EMPTY = 'The matrix is empty. Give it an axis, as in "matrix: {compiler: [gcc-13, gcc-14]}".';

function holds(combination: Axes, pairs: [string, string][]): boolean {
  return pairs.every(([axis, value]) => combination[axis] === value);
}

function product(axes: Record<string, string[]>): Axes[] {
  return Object.entries(axes).reduce<Axes[]>(
    (combinations, [axis, values]) =>
      combinations.flatMap((rest) => values.map((value) => ({ ...rest, [axis]: value }))),
    Object.keys(axes).length > 0 ? [{}] : [],
  );
}
