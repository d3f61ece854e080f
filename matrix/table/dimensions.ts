import { ENV_AXIS } from '../env-axis.ts';
import type { Cell, Combination, Run } from '../result.ts';
import { compareVersions } from '../version.ts';
import { probedVersions } from './devices.ts';

export type Results = Pick<Run, 'axes' | 'cells' | 'untested'>;

/** A cell, or a combination that was left untested. */
export type Entry = Cell | Combination;

export function isCell(entry: Entry): entry is Cell {
  return 'status' in entry;
}

/** The value of an axis that a combination does not use, and of a version that was not probed. */
export const noValue = '–';

/** A variable that is set to nothing, or to spaces, would be a blank heading. */
export function visible(value: string): string {
  return value.trim() === '' ? JSON.stringify(value) : value;
}

export function isVariable(axis: string): boolean {
  return axis.startsWith(ENV_AXIS);
}

const probed = 'version:';

/** `cuda` for both `cuda` and `version:cuda`. */
export function axisOf(dimension: string): string {
  return dimension.startsWith(probed) ? dimension.slice(probed.length) : dimension;
}

/** A dimension is an axis, `target` or `version:AXIS`. */
export function valueOf(entry: Entry, dimension: string): string {
  if (dimension === 'target') return entry.target;
  if (dimension.startsWith(probed)) return (isCell(entry) && probedVersions(entry).get(axisOf(dimension))) || noValue;
  return Object.hasOwn(entry.axes, dimension) ? visible(entry.axes[dimension] ?? noValue) : noValue;
}

/** Every axis in the order of the file, with those that only a target's own matrix has. */
export function axisNames(run: Results): string[] {
  const names = new Set(Object.keys(run.axes));
  for (const { axes } of [...run.cells, ...run.untested]) for (const axis in axes) names.add(axis);
  return [...names];
}

/** Everything that a layout may name for this run. */
export function dimensionsOf(run: Results): string[] {
  const axes = axisNames(run);
  const versions = new Set(axes.filter((axis) => !isVariable(axis)));
  for (const cell of run.cells) for (const axis of probedVersions(cell).keys()) versions.add(axis);
  return ['target', ...axes, ...[...versions].map((axis) => probed + axis)];
}

/** Orders a dimension's values as the file does, and those that it does not list by version. */
export function valueOrder(run: Results, dimension: string): (a: string, b: string) => number {
  const listed =
    dimension === 'target' ? run.cells.map((cell) => cell.target) : new Map(Object.entries(run.axes)).get(dimension);
  const ranks = new Map([...new Set(listed)].map((value, rank) => [visible(value), rank]));
  const rank = (value: string): number => ranks.get(value) ?? ranks.size + Number(value === noValue);
  return (a, b) => rank(a) - rank(b) || compareVersions(a, b);
}
