import type { Catalog } from '../catalog/catalog.ts';
import { ENV_AXIS } from '../env-axis.ts';
import type { Axes } from '../result.ts';
import { compareVersions, splitLabel } from '../version.ts';
import type { Choice } from './cells.ts';
import type { Prediction } from './preview.ts';
import type { Target } from './target.ts';

const SM_FLAG = /\b(?:sm|compute)_(\d{2,3})|(?:CUDA_ARCHITECTURES|CUDAARCHS|SMS)=["']?([\d; ]+)/g;
const ANY_FLAG =
  /allow-unsupported-compiler|(?:\b(?:sm|compute)_|(?:CUDA_ARCHITECTURES|CUDAARCHS|SMS)=["']?)(?:[\d; ]{1,60}|\$\{?\w{1,60}\}?){1,4}/g;
const MOST_FLAGS = 32;

/** Why the catalog's `supports` says that a cell will fail. It is advice for the plan and never a verdict. */
export function predictor(catalog: Catalog, target: Target): (choice: Choice) => Prediction | undefined {
  const flagsOf = flagReader(target);
  return (choice) => predict(catalog, target, choice, flagsOf);
}

/** Gives a cell's flags that bear on a prediction, with variables filled in. The commands are read once for all cells. */
function flagReader({ setup, configure, build, env = {} }: Target): (axes: Axes) => string {
  const flagsIn = ([name, text]: [string, string]): string[] => [...new Set(`${name}=${text}`.match(ANY_FLAG))];
  const variables = new Map(Object.entries(env));
  const texts: [string, string][] = [['', [setup, configure, build].join('\n')], ...variables];
  const shared = texts
    .flatMap((pair) => flagsIn(pair).map((flag) => ({ axis: ENV_AXIS + pair[0], flag })))
    .slice(0, MOST_FLAGS);
  return (axes) =>
    [...shared.flatMap(({ axis, flag }) => (axis in axes ? [] : [flag])), ...Object.entries(axes).flatMap(flagsIn)]
      .join('\n')
      .replace(/\$\{?(\w+)\}?/g, (whole, name: string) =>
        (axes[ENV_AXIS + name] ?? variables.get(name) ?? whole).slice(0, 60),
      );
}

function predict(
  catalog: Catalog,
  target: Target,
  { axes, labels }: Choice,
  flagsOf: (axes: Axes) => string,
): Prediction | undefined {
  const cuda = labels.cuda === undefined ? undefined : catalog.find('cuda', labels.cuda);
  if (!cuda?.supports) return undefined;
  const { compilers = {}, sm, driver } = cuda.supports;
  const name = `CUDA ${cuda.version}`;
  const flags = flagsOf(axes);

  const compiler = target['runs-nvcc'] === false ? undefined : catalog.find('compiler', labels.compiler ?? '');
  const newest = compiler && compilers[compiler.name];
  if (
    compiler &&
    newest &&
    parseInt(compiler.version) > Number(newest) &&
    !flags.includes('allow-unsupported-compiler')
  ) {
    return {
      cause: 'cuda-host-compiler-unsupported',
      reason: `nvcc of ${name} accepts ${compiler.name} up to ${newest}`,
    };
  }
  const asked = [...flags.matchAll(SM_FLAG)].flatMap(
    ([, one, several]) => (one ?? several ?? '').match(/\d{2,3}/g) ?? [],
  );
  const outside = sm && asked.map(Number).find((number) => number < sm[0] || number > sm[1]);
  if (outside)
    return {
      cause: 'cuda-arch-unsupported',
      reason: `${name} compiles for sm_${sm[0]} to sm_${sm[1]}, not sm_${outside}`,
    };
  const capability = Number(/^(?:sm_)?(\d+\.?\d)$/.exec(axes.gpu ?? '')?.[1]?.replace('.', ''));
  if (sm && capability < sm[0])
    return { cause: 'cuda-no-kernel-image', reason: `${name} compiles for nothing older than sm_${sm[0]}` };
  const chosen = splitLabel(axes.driver ?? '').version;
  if (driver && chosen && compareVersions(chosen, driver) < 0) {
    return { cause: 'cuda-driver-too-old', reason: `${name} needs driver ${driver} or newer` };
  }
  return undefined;
}
