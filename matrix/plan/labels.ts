import { type Catalog, normalizeLabel, WORKER_AXES } from '../catalog/catalog.ts';
import { ENV_AXIS } from '../env-axis.ts';
import type { Axes } from '../result.ts';
import { Mistake, type Path } from '../spec/document.ts';
import { variableName } from '../spec/forms.ts';
import type { MatrixSpec } from '../spec/spec.ts';
import { unknownChoice } from '../spec/suggest.ts';

/** The axis that was meant by `typed`, in its one spelling. */
export function readAxis(catalog: Catalog, typed: string, path: Path): string {
  const axis = typed.toLowerCase();
  if (catalog.axes.has(axis)) return axis;
  const variable = typed.slice(ENV_AXIS.length);
  if (axis.startsWith(ENV_AXIS) && variableName.safeParse(variable).success) return ENV_AXIS + variable;
  throw new Mistake(path, unknownChoice('axis', typed, [...catalog.axes.keys(), 'env.NAME']));
}

function readLabel(catalog: Catalog, axis: string, typed: string, path: Path): string {
  if (axis.startsWith(ENV_AXIS)) return typed;
  if (typed.trim() === '') throw new Mistake(path, `The ${axis} axis has an empty value.`);
  if (WORKER_AXES.includes(axis)) return typed.trim();
  const found = axis === 'base' ? catalog.findBase(typed.trim()) : catalog.find(axis, normalizeLabel(axis, typed));
  if (found) return found.label;
  const hint = typed.includes(',') ? ' A list needs brackets: [a, b].' : '';
  throw new Mistake(path, catalog.unknownValue(axis, typed) + hint);
}

function readAxes<In, Out>(
  catalog: Catalog,
  typed: Record<string, In>,
  path: Path,
  read: (axis: string, value: In, path: Path) => Out,
): Record<string, Out> {
  const result: Record<string, Out> = {};
  for (const [key, value] of Object.entries(typed)) {
    const axis = readAxis(catalog, key, [...path, key]);
    if (axis in result) throw new Mistake([...path, key], `The ${axis} axis is given twice.`);
    result[axis] = read(axis, value, [...path, key]);
  }
  return result;
}

export function readSelection(catalog: Catalog, typed: Axes, path: Path): Axes {
  return readAxes(catalog, typed, path, (axis, value, at) => readLabel(catalog, axis, value, at));
}

export function readLists(catalog: Catalog, typed: Record<string, string[]>, path: Path): Record<string, string[]> {
  return readAxes(catalog, typed, path, (axis, values, at) => {
    if (values.length === 0) throw new Mistake(at, `The ${axis} axis has no values.`);
    return [...new Set(values.map((value, index) => readLabel(catalog, axis, value, [...at, index])))];
  });
}

/** The matrix with every axis and value checked against the catalog. */
export function readMatrix(catalog: Catalog, typed: MatrixSpec, path: Path): MatrixSpec {
  const entries = (key: 'include' | 'exclude'): Axes[] =>
    typed[key].map((entry, index) => readSelection(catalog, entry, [...path, key, index]));
  return { axes: readLists(catalog, typed.axes, path), include: entries('include'), exclude: entries('exclude') };
}
