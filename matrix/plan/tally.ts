import { limits, theLimit } from '../limits.ts';
import type { Axes } from '../result.ts';
import { Mistake, type Path } from '../spec/document.ts';
import type { MatrixSpec } from '../spec/spec.ts';

const tooManyCells = (count: string): string => `That makes ${count} cells, past ${theLimit('cells')}.`;

const REFUSALS = {
  comparisons: () => `Combinations times the values in include and exclude exceed ${theLimit('comparisons')}.`,
  projections: () => `Combinations times targets exceed ${theLimit('projections')}.`,
  combinations: tooManyCells,
  combinationBytes: () => `Written out, the combinations could take more than ${theLimit('combinationBytes')}.`,
  cells: tooManyCells,
  tests: (count: string) => `That makes ${count} tests, past ${theLimit('tests')}.`,
};

type Measure = keyof typeof REFUSALS;

/** Adds up what a plan costs, and refuses each step before it is taken. */
export class Tally {
  private readonly totals = new Map<Measure, number>();

  add(measure: Measure, amount: number, path: Path): void {
    const total = (this.totals.get(measure) ?? 0) + amount;
    requireWithin(measure, total, path);
    this.totals.set(measure, total);
  }

  /** Gives the most combinations that the matrix can have, without expanding it. */
  addMatrix({ axes, include, exclude }: MatrixSpec, path: Path): number {
    const longest = new Map<string, string>();
    const listed = Object.entries(axes).flatMap(([axis, values]) => values.map((value) => [axis, value] as const));
    for (const [axis, value] of [...listed, ...include.flatMap((entry) => Object.entries(entry))])
      if (value.length >= (longest.get(axis)?.length ?? 0)) longest.set(axis, value);
    if (longest.size > limits.axes) throw new Mistake(path, `The matrix has more than ${theLimit('axes')} axes.`);

    const size = Object.values(axes).reduce((total, values) => total * values.length, 1);
    if (size > limits.combinations) {
      const count = size.toLocaleString('en');
      throw new Mistake(path, `The matrix has ${count} combinations, past ${theLimit('combinations')}.`);
    }
    const values = [...include, ...exclude].reduce((sum, entry) => sum + (Object.keys(entry).length || 1), 0);
    this.add('comparisons', size * values, path);
    requireWithin('combinationBytes', size * widthOf([Object.fromEntries(longest)]), path);
    return size + include.length;
  }
}

/** The length of the longest of them, as it is stored. */
export function widthOf(combinations: Axes[]): number {
  return combinations.reduce((most, axes) => Math.max(most, JSON.stringify(axes).length), 0);
}

function requireWithin(measure: Measure, amount: number, path: Path): void {
  if (amount > limits[measure]) throw new Mistake(path, REFUSALS[measure](amount.toLocaleString('en')));
}
