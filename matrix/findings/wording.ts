import { groupBy } from '../group-by.ts';
import type { Axes } from '../result.ts';
import { isVariable, noValue, visible } from '../table/dimensions.ts';
import { compareVersions, splitLabel } from '../version.ts';
import type { Clause, Condition } from './condition.ts';

const titles = new Map([
  ['cuda', 'CUDA'],
  ['cmake', 'CMake'],
  ['mpi', 'MPI'],
  ['gpu', 'GPU'],
  ['opencl', 'OpenCL'],
  ['opencl-headers', 'OpenCL headers'],
  ['opencl-loader', 'OpenCL loader'],
  ['openmpi', 'Open MPI'],
  ['mpich', 'MPICH'],
  ['mvapich', 'MVAPICH'],
  ['pocl', 'PoCL'],
]);

/** Axes whose values say what they are: `gcc 14` needs no "compiler" before it. */
const selfNaming = new Set(['compiler', 'mpi', 'opencl']);

const mostListed = 12;

type List = (items: string[]) => string;

function lister(type: Intl.ListFormatType): List {
  const format = new Intl.ListFormat('en-GB', { type });
  return (items) =>
    format.format(
      items.length > mostListed
        ? [...items.slice(0, mostListed - 1), `${items.length - mostListed + 1} others`]
        : items,
    );
}

const listAny = lister('disjunction');
export const listAll: List = lister('conjunction');

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `12.6 or older` only if every older version in `tried` is among `versions`. */
function describeVersions(versions: string[], tried: string[], list: List): string {
  const from = tried.indexOf(versions[0] ?? '');
  const unbroken = versions.length > 1 && versions.every((version, index) => tried[from + index] === version);
  const [oldest, newest] = [from === 0, from + versions.length === tried.length];
  if (unbroken && oldest && !newest) return `${versions.at(-1)} or older`;
  if (unbroken && newest && !oldest) return `${versions[0]} or newer`;
  return unbroken && versions.length > 2 ? `${versions[0]} to ${versions.at(-1)}` : list(versions);
}

interface Phrasing {
  /** Every value that the axis has in the run, which allows a range in place of a list. */
  among?: string[];
  /** "and" in place of "or". */
  all?: boolean;
  /** Brackets alternatives, for a sentence that joins several axes. */
  grouped?: boolean;
}

/** `CUDA 12.0 or 12.6`. */
export function describeValues(axis: string, values: string[], options: Phrasing = {}): string {
  const list = options.all ? listAll : listAny;
  const title = titles.get(axis) ?? axis.replace(/^env\./, '');
  const present = values.filter((value) => value !== noValue);
  const absent = present.length < values.length ? [`no ${title}`] : [];
  if (present.length === 0) return list(absent);
  if (isVariable(axis)) return list([`${title}=${list(present.map(visible))}`, ...absent]);
  if (axis === 'target') return list(present);

  const byFamily = (labels: string[]): Map<string, string[]> =>
    groupBy(labels.toSorted(compareVersions), (label) =>
      splitLabel(label).version ? splitLabel(label).family : label,
    );
  const tried = byFamily(options.among ?? []);
  const phrases = [...byFamily(present)].map(([family, labels]) => {
    const versions = (found: string[] = []): string[] => found.map((label) => splitLabel(label).version);
    if (versions(labels).includes('')) return `${title} ${list(labels.map((label) => `"${label}"`))}`;
    const name = selfNaming.has(axis) && family ? (titles.get(family) ?? family) : `${title} ${family}`.trim();
    return `${name} ${describeVersions(versions(labels), versions(tried.get(family)), list)}`;
  });
  const text = list([...phrases, ...absent]);
  return options.grouped && phrases.length + absent.length > 1 ? `(${text})` : text;
}

/** `CUDA 13.0, gcc 14, MPICH 4.3`. */
export function describeAxes(axes: Axes): string {
  return Object.entries(axes)
    .map(([axis, value]) => describeValues(axis, [value]))
    .join(', ');
}

/** `valuesOf` gives every value that an axis has in the run; without it, values are listed and never a range. */
export function describeCondition(condition: Condition, valuesOf?: (axis: string) => string[]): string {
  const describeClause = ({ target, ...axes }: Clause): string => {
    const several = Object.keys(axes).length > 1;
    const [first, ...rest] = Object.entries(axes)
      .sort(([, a], [, b]) => a.length - b.length)
      .map(([axis, values]) => describeValues(axis, values, { among: valuesOf?.(axis), grouped: several }));
    const targets = target && describeValues('target', target);
    if (first === undefined) return targets ? `every combination of ${targets}` : 'every combination';
    return `${first}${rest.length > 0 ? ` with ${listAll(rest)}` : ''}${targets ? ` in ${targets}` : ''}`;
  };
  return condition.map(describeClause).join('; or ');
}
