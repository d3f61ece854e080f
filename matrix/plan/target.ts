import type { Catalog } from '../catalog/catalog.ts';
import { ENV_AXIS } from '../env-axis.ts';
import { cellDefaults } from '../limits.ts';
import { Mistake, type Path } from '../spec/document.ts';
import type { Recipe, Recipes } from '../spec/recipe.ts';
import type { Source } from '../spec/source.ts';
import { mainSource, type MatrixSpec, type TargetSpec, type TestSpec } from '../spec/spec.ts';
import { unknownChoice } from '../spec/suggest.ts';
import { readAxis, readLists, readMatrix, readSelection } from './labels.ts';

export type Test = TestSpec & { name: string; timeout: number };

/** A target with its recipe merged in and its defaults filled. */
export type Target = Omit<TargetSpec, 'source' | 'inputs' | 'recipe' | 'tests'> &
  Pick<Recipe, 'runs-nvcc'> & {
    /** By folder: `.` first, then the inputs. */
    sources: [folder: string, source: Source][];
    timeout: number;
    tests: Test[];
  };

export const EVERY_VARIABLE = 'env.*';

export function resolveTarget(
  catalog: Catalog,
  recipes: Recipes,
  own: TargetSpec,
  path: Path,
  shared?: MatrixSpec,
): Target {
  const recipe = own.recipe === undefined ? undefined : recipes.get(own.recipe.toLowerCase());
  if (own.recipe !== undefined && !recipe) {
    throw new Mistake([...path, 'recipe'], unknownChoice('recipe', own.recipe, [...recipes.keys()]));
  }
  const source = mainSource(own) ?? recipe?.source;
  if (!source) throw new Mistake(path, recipe?.['source-help'] ?? 'This recipe needs a source.');
  const target = { ...recipe, ...own, env: { ...recipe?.env, ...own.env } };
  if (!target.configure && !target.build && !target.tests?.length) {
    throw new Mistake(path, 'The target does nothing. Give it "build", "tests" or a "recipe".');
  }
  const inputs = Object.entries({ ...recipe?.inputs, ...own.inputs });
  return {
    ...target,
    sources: [['.', source], ...inputs],
    uses: target.uses?.map((axis, index) =>
      axis === EVERY_VARIABLE ? axis : readAxis(catalog, axis, [...path, 'uses', index]),
    ),
    matrix: withRecipeAxes(catalog, recipe, own, [...path, 'matrix'], shared),
    timeout: target.timeout ?? cellDefaults.buildSeconds,
    tests: resolveTests(catalog, target.tests ?? [], [...path, 'tests']),
  };
}

/** A recipe's axes, such as its list of samples, are defaults: each applies unless the file gives it a value. */
function withRecipeAxes(
  catalog: Catalog,
  recipe: Recipe | undefined,
  own: TargetSpec,
  path: Path,
  shared?: MatrixSpec,
): MatrixSpec | undefined {
  const matrix = own.matrix && readMatrix(catalog, own.matrix, path);
  if (!recipe?.matrix) return matrix;
  const given = new Set([
    ...[matrix, shared].flatMap((each) => (each ? [each.axes, ...each.include].flatMap(Object.keys) : [])),
    ...Object.keys(own.env ?? {}).map((name) => ENV_AXIS + name),
  ]);
  const defaults = Object.entries(readLists(catalog, recipe.matrix, path)).filter(([axis]) => !given.has(axis));
  if (defaults.length === 0) return matrix;
  return { include: [], exclude: [], ...matrix, axes: { ...Object.fromEntries(defaults), ...matrix?.axes } };
}

function resolveTests(catalog: Catalog, tests: TestSpec[], path: Path): Test[] {
  const names = new Set<string>();
  return tests.map((test, index) => {
    const at = [...path, index];
    const name = test.name ?? `test-${index + 1}`;
    if (names.has(name)) throw new Mistake(at, `Two tests are named "${name}".`);
    names.add(name);
    if (test.run.trim() === '') throw new Mistake(at, `The test "${name}" has no "run" command.`);
    if (test.gpus && test.needs === 'cpu') throw new Mistake(at, '"gpus" contradicts "needs: cpu".');
    const others = readSelection(catalog, test.with ?? {}, [...at, 'with']);
    const stranger = Object.keys(others).find((axis) => catalog.releasesOf(axis).length === 0);
    if (stranger) throw new Mistake([...at, 'with', stranger], `"with" takes toolchains, and ${stranger} is none.`);
    const needs = test.gpus ? 'gpu' : test.needs;
    return { ...test, name, needs, with: others, timeout: test.timeout ?? cellDefaults.testSeconds };
  });
}
