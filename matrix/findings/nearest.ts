import { groupBy } from '../group-by.ts';
import type { Axes, Cell } from '../result.ts';
import { axisNames, isVariable, valueOf, type Results } from '../table/dimensions.ts';
import { compareVersions, splitLabel } from '../version.ts';

export interface Nearest {
  from: Cell;
  cell: Cell;
  /** The values of `cell` that differ from those of `from`. */
  changes: Axes;
}

/** Searching from every failed cell would cost the square of the matrix. */
const mostStarts = 8;

/** Changing one more axis is always further than any change of version or family. */
const anotherAxis = 1e9;
const anotherFamily = 1e5;
/** A variable may choose another program, such as a sample, so any change of toolchains is nearer. */
const anotherVariable = 1e11;

/** A cell that was only built is no evidence against a failure at run time. */
function getsFurther(cell: Cell, failed: Cell): boolean {
  return cell.status === 'passed' || (cell.status === 'built' && failed.stage !== 'run');
}

/** Gives a function that finds the working cell of the same target that is the least change from a failed one. */
export function nearestFinder(run: Results): (failed: Cell[]) => Nearest | undefined {
  const byTarget = groupBy(run.cells, (cell) => cell.target);
  const scales = axisNames(run).map((axis) => {
    const values = [...new Set(run.cells.map((cell) => valueOf(cell, axis)))].sort(compareVersions);
    return { axis, places: new Map(values.map((value, rank) => [value, { rank, family: splitLabel(value).family }])) };
  });
  const distance = (from: Cell, to: Cell): number =>
    scales.reduce(
      (sum, { axis, places }) => {
        const [a, b] = [places.get(valueOf(from, axis)), places.get(valueOf(to, axis))];
        if (!a || !b || a === b) return sum;
        return (
          sum +
          (isVariable(axis) ? anotherVariable : anotherAxis) +
          (a.family === b.family ? Math.abs(a.rank - b.rank) : anotherFamily)
        );
      },
      Number(to.status === 'built') / 2,
    );

  return (failed) => {
    const step = Math.ceil(failed.length / mostStarts);
    let best: { from: Cell; cell: Cell; distance: number } | undefined;
    for (const from of failed.filter((_, index) => index % step === 0)) {
      const working = (byTarget.get(from.target) ?? []).filter((cell) => getsFurther(cell, from));
      // Of a sample that fails with everything, it helps nobody to hear that another sample works.
      const worksSomewhere = (axis: string): boolean =>
        working.some((cell) => valueOf(cell, axis) === valueOf(from, axis));
      if (!Object.keys(from.axes).filter(isVariable).every(worksSomewhere)) continue;
      for (const cell of working) {
        const found = distance(from, cell);
        if (found < (best?.distance ?? Infinity)) best = { from, cell, distance: found };
      }
    }
    if (!best) return undefined;
    const { from, cell } = best;
    const changed = scales.map(({ axis }) => axis).filter((axis) => valueOf(from, axis) !== valueOf(cell, axis));
    return { from, cell, changes: Object.fromEntries(changed.map((axis) => [axis, valueOf(cell, axis)])) };
  };
}
