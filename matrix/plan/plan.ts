import type { Catalog } from '../catalog/catalog.ts';
import type { Base } from '../catalog/schema.ts';
import type { Toolchain } from '../catalog/toolchain.ts';
import { remember } from '../memoize.ts';
import type { Axes, Combination } from '../result.ts';
import { Mistake } from '../spec/document.ts';
import type { Recipes } from '../spec/recipe.ts';
import { type Source, sourceName } from '../spec/source.ts';
import type { KnownFailure, Spec } from '../spec/spec.ts';
import { type Choice, chooseCells, withImplied } from './cells.ts';
import { EMPTY, expand } from './expand.ts';
import { readKnownFailures } from './known-failures.ts';
import { readMatrix } from './labels.ts';
import { coverPairs } from './pairwise.ts';
import { predictor } from './predict.ts';
import type { Prediction } from './preview.ts';
import { Tally } from './tally.ts';
import { resolveTarget, type Target } from './target.ts';
import { ToolchainSet } from './toolchain-set.ts';

export interface PlannedCell extends Choice {
  /** Names in the plan's toolchains. */
  build: string[];
  compileCache?: string;
  /** The same for each test of the target. */
  tests: string[][];
  predicted?: Prediction;
}

/** A matrix file made explicit. It needs no catalog or recipe from here on, so it is stored with its run. */
export interface Plan {
  name: string;
  axes: Record<string, string[]>;
  targets: Record<string, Target>;
  bases: Record<string, Base>;
  toolchains: Record<string, Toolchain>;
  knownFailures: KnownFailure[];
  cells: PlannedCell[];
  untested: Combination[];
}

export function makePlan(spec: Spec, catalog: Catalog, recipes: Recipes, skipPredicted = false): Plan {
  const matrix = spec.matrix && readMatrix(catalog, spec.matrix, ['matrix']);
  const tally = new Tally();
  const size = matrix ? tally.addMatrix(matrix, ['matrix']) : 1;
  const targets = Object.fromEntries(
    Object.entries(spec.targets).map(([name, own]) => [
      name,
      resolveTarget(catalog, recipes, own, ['targets', name], matrix),
    ]),
  );
  if (!spec.matrix && Object.values(targets).some((target) => !target.matrix)) throw new Mistake(['matrix'], EMPTY);
  for (const [name, { matrix: own }] of Object.entries(targets))
    tally.add('projections', size + (own ? tally.addMatrix(own, ['targets', name, 'matrix']) : 0), ['targets']);
  const shared = matrix ? expand(matrix, ['matrix']) : [{}];
  const toolchains = new ToolchainSet(catalog);
  const cells: PlannedCell[] = [];
  const untested: Combination[] = [];
  const everything: Axes[] = [];
  for (const [name, target] of Object.entries(targets)) {
    const choices = chooseCells(catalog, name, target, shared, tally);
    const predict = predictor(catalog, target);
    const allowed = choices.filter((choice) => !(skipPredicted && predict(choice))).map(({ axes }) => axes);
    const chosen = new Set(spec.coverage === 'pairwise' ? coverPairs(allowed) : allowed);
    tally.add('cells', chosen.size, ['matrix']);
    tally.add('tests', chosen.size * target.tests.length, ['targets', name]);
    for (const choice of choices) {
      everything.push(choice.axes);
      if (chosen.has(choice.axes))
        cells.push({ ...equip(catalog, toolchains, target, choice), predicted: predict(choice) });
      else untested.push({ target: name, axes: choice.axes });
    }
  }
  if (cells.length === 0)
    throw new Mistake(['matrix'], 'Every cell is predicted to fail, so skipping those leaves nothing to run.');
  const axes = valuesByAxis(everything, matrix?.axes ?? {});
  const unused = Object.keys(valuesByAxis(shared, {})).find((axis) => !(axis in axes));
  if (unused) throw new Mistake(['matrix', unused], unusedAxis(unused));
  return {
    name: spec.name,
    axes,
    targets,
    bases: Object.fromEntries(
      cells.flatMap(({ labels }) => catalog.findBase(labels.base ?? '') ?? []).map((base) => [base.label, base]),
    ),
    toolchains: Object.fromEntries(toolchains.byName),
    knownFailures: readKnownFailures(catalog, targets, spec['known-failures']),
    cells,
    untested,
  };
}

export function sourcesOf({ targets }: Pick<Plan, 'targets'>): Source[] {
  const all = Object.values(targets).flatMap(({ sources }) => sources.map(([, source]) => source));
  return [...new Map(all.map((source) => [sourceName(source), source])).values()];
}

export function toolchainsOf(cell: PlannedCell): string[] {
  return [...new Set([cell.build, ...cell.tests].flat())];
}

function equip(catalog: Catalog, toolchains: ToolchainSet, target: Target, choice: Choice): PlannedCell {
  const select = (labels: Axes, phase: 'build' | 'test'): string[] =>
    toolchains.select(labels, phase, target.packages ?? [], ['targets', choice.target]);
  const build = select(choice.labels, 'build');
  const tests = target.tests.map(({ with: others = {} }) => {
    const defaults = [...withImplied(catalog, Object.keys(others))].map((axis) => [
      axis,
      catalog.axes.get(axis)?.default,
    ]);
    return select({ ...Object.fromEntries(defaults), ...choice.labels, ...others }, 'test');
  });
  return { ...choice, build, compileCache: toolchains.compileCacheFor(build), tests };
}

/** The values that occur, with those of `declared` first and in its order. */
function valuesByAxis(combinations: Axes[], declared: Record<string, string[]>): Record<string, string[]> {
  const seen = new Map<string, Set<string>>();
  for (const axes of combinations) {
    for (const [axis, value] of Object.entries(axes)) remember(seen, axis, () => new Set()).add(value);
  }
  const ordered = <T>(first: T[], all: Set<T>): T[] => [...new Set([...first.filter((item) => all.has(item)), ...all])];
  const axes = ordered(Object.keys(declared), new Set(seen.keys()));
  return Object.fromEntries(
    axes.map((axis) => [axis, ordered(declared[axis] ?? [], seen.get(axis) ?? new Set<string>())]),
  );
}

function unusedAxis(axis: string): string {
  const remedy =
    axis === 'gpu' || axis === 'driver'
      ? 'It applies to tests with "needs: gpu".'
      : `Add it to a target's "uses", or remove it.`;
  return `No target uses the ${axis} axis. ${remedy}`;
}
