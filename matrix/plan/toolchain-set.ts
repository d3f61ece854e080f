import picomatch from 'picomatch';
import { type Catalog, fill, packageName, type Release } from '../catalog/catalog.ts';
import type { Toolchain } from '../catalog/toolchain.ts';
import { limits, theLimit } from '../limits.ts';
import { remember } from '../memoize.ts';
import type { Axes } from '../result.ts';
import { Mistake, type Path } from '../spec/document.ts';

const COMPILE_CACHE = 'compile-cache';

/** As in `hdf5=*=nompi_*` or `hdf5 1.14 nompi_*`. */
const NAMES_A_BUILD = /^[\w.-]+[ =<>!]+[^ =]+[ =][a-z*]/;

/** Collects the distinct toolchains of a plan, each under a name that is stable enough for a lock file. */
export class ToolchainSet {
  readonly byName = new Map<string, Toolchain>();
  private readonly selections = new Map<string, Map<string, string[]>>();

  constructor(private readonly catalog: Catalog) {}

  /** The toolchains to mount for these labels in one phase, in the catalog's order. */
  select(labels: Axes, phase: 'build' | 'test', packages: string[], path: Path): string[] {
    const selections = remember(this.selections, JSON.stringify([phase, packages]), () => new Map<string, string[]>());
    return remember(selections, JSON.stringify({ ...labels, base: undefined }), () => {
      const releases = [...this.catalog.axes].flatMap(([name, axis]) => {
        const label = labels[name];
        return label !== undefined && [phase, 'both'].includes(axis.phase)
          ? (this.catalog.find(name, label) ?? [])
          : [];
      });
      const others = packages.filter((spec) => !this.isExtra(spec, labels, path));
      const names = releases.map((release) => this.addRelease(release, packages));
      if (others.length > 0) names.push(this.addPackages(others, releases, path));
      if (this.byName.size > limits.toolchains) {
        throw new Mistake(path, `The matrix needs more than ${theLimit('toolchains')} toolchains.`);
      }
      return names;
    });
  }

  /** The compile cache, if these toolchains hold a compiler that it can wrap and nothing that could change unseen. */
  compileCacheFor(names: string[]): string | undefined {
    const toolchains = names.flatMap((name) => this.byName.get(name) ?? []);
    if (!toolchains.some(({ cacheable }) => cacheable) || toolchains.some(({ provider }) => provider === 'host'))
      return undefined;
    return this.add(COMPILE_CACHE, () => this.catalog.toolchain(this.catalog.supporting(COMPILE_CACHE)));
  }

  /** Whether it is an optional part of a toolchain, such as CUDA's cufft, and not a package of its own. */
  private isExtra(spec: string, labels: Axes, path: Path): boolean {
    const name = packageName(spec);
    const offers = (release?: Release): boolean => Object.hasOwn(release?.extras ?? {}, name);
    const axis = [...this.catalog.axes.keys()].find((each) => this.catalog.releasesOf(each).some(offers));
    if (axis === undefined) return false;
    const label = labels[axis];
    const refuse = (why: string): Mistake => new Mistake([...path, 'packages'], `"${name}" is a part of ${axis}${why}`);
    if (label === undefined) throw refuse(`, which this target does not use.`);
    if (!offers(this.catalog.find(axis, label))) throw refuse(` that ${axis} ${label} lacks.`);
    if (spec !== name) throw refuse(', and its version follows that axis.');
    return true;
  }

  private addRelease(release: Release, packages: string[]): string {
    const extras = Object.entries(release.extras ?? {}).filter(([name]) => packages.includes(name));
    const name = [`${release.axis} ${release.label}`, ...extras.map(([extra]) => extra)].join(' +');
    return this.add(name, () => this.catalog.toolchain(release, { conda: extras.flatMap(([, conda]) => conda) }));
  }

  /** Solved to fit the cell's toolchains, and then stripped of the packages that those toolchains stand for. */
  private addPackages(wanted: string[], releases: Release[], path: Path): string {
    const axes = [...this.catalog.axes];
    for (const spec of wanted) {
      const owner = axes.find(([, axis]) => axis.owns.length > 0 && picomatch.isMatch(packageName(spec), axis.owns));
      if (!owner) continue;
      const extras = Object.keys(releases.find(({ axis }) => axis === owner[0])?.extras ?? {});
      const parts = extras.length > 0 ? ` Its optional parts go by these names here: ${extras.join(', ')}.` : '';
      throw new Mistake([...path, 'packages'], `"${spec}" belongs to the ${owner[0]} axis. Choose it there.${parts}`);
    }
    const open = wanted.filter((spec) => !NAMES_A_BUILD.test(spec)).map(packageName);
    const substitutesOf = ({ substitutes = {} }: Release): string[] =>
      Object.entries(substitutes).flatMap(([name, spec]) => (open.includes(name) ? [spec] : []));
    const fitted = releases.filter((release) => release.constrains ?? substitutesOf(release).length > 0);
    const pins = axes.flatMap(([name, axis]) => {
      const release = releases.find((candidate) => candidate.axis === name);
      return release?.constrains ? fill(release.constrains, release.version) : axis.constrains;
    });
    const conda = [...new Set([...wanted, ...releases.flatMap(substitutesOf)])].sort();
    const fit = fitted.map(({ axis, label }) => ` for ${axis} ${label}`).join('');
    const without = axes.flatMap(([, axis]) => axis.owns);
    return this.add(`packages ${wanted.toSorted().join(', ')}${fit}`, () => ({
      ...this.catalog.toolchain(this.catalog.supporting('packages'), { conda, pins, without }),
      label: wanted.join(', '),
    }));
  }

  private add(name: string, make: () => Toolchain): string {
    remember(this.byName, name, make);
    return name;
  }
}
