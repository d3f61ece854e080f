import { unknownChoice } from '../spec/suggest.ts';
import { compareVersions, matchesVersion, splitLabel } from '../version.ts';
import type { Axis, Base, CatalogFile, Entry } from './schema.ts';
import { PREFIX_ROOT, type Toolchain } from './toolchain.ts';

/** A catalog file with the scripts and other files that it names. */
export interface CatalogPart extends CatalogFile {
  files: Record<string, string>;
}

/** An entry at one version, with that version's overrides applied. */
export type Release = Omit<Entry, 'versions' | 'overrides'> & {
  label: string;
  version: string;
  texts: Record<string, string>;
};

/** Axes that choose the workers that run GPU tests, and mount nothing. */
export const WORKER_AXES = ['gpu', 'driver'];

const IMAGE_NAME = /^\w[\w.-]*[/:@][\w./:@-]+$/;

/** `gcc-14`, `gcc@14`, `gcc/14`, `gcc14` and `GCC 14` are one label; `CUDA 12.6` on the cuda axis is `12.6`. */
export function normalizeLabel(axis: string, typed: string): string {
  const label = typed.trim().toLowerCase();
  const [, name = label, version = ''] = /^(.*?)[\s@/_=-]*(?<![\d.])v?(\d+(?:\.\d+)*)$/.exec(label.slice(0, 200)) ?? [];
  const family = name.replace(/^open[\s_-]/, 'open').replace(/\s+/g, '-');
  return [family === axis ? '' : family, version].filter(Boolean).join('-');
}

export function packageName(spec: string): string {
  return (spec.split(/[ =<>!~[]/, 1)[0] ?? spec).toLowerCase();
}

export class Catalog {
  readonly axes = new Map<string, Axis>();
  readonly bases = new Map<string, Base>();
  private readonly releases = new Map<string, Map<string, Release>>();
  private readonly supportingReleases = new Map<string, Release>();

  /** A later part replaces an earlier one's axis, base or label, so that a site can amend what is shipped. */
  constructor(parts: CatalogPart[]) {
    for (const { axes, bases, toolchains, supporting, files: texts } of parts) {
      for (const [name, axis] of Object.entries(axes)) this.axes.set(name, axis);
      for (const [label, base] of Object.entries(bases)) this.bases.set(label, { label, ...base });
      for (const [axis, entry] of Object.entries(supporting)) {
        this.supportingReleases.set(axis, {
          ...entry,
          axis,
          name: '',
          provider: 'conda',
          label: axis,
          version: '',
          texts,
        });
      }
      for (const { versions, overrides, ...entry } of toolchains) {
        const releases = this.releases.get(entry.axis) ?? new Map<string, Release>();
        this.releases.set(entry.axis, releases);
        for (const version of versions) {
          const label = normalizeLabel(entry.axis, [entry.name, version].filter(Boolean).join('-'));
          releases.set(label, { ...entry, ...overrides[version], label, version, texts });
        }
      }
    }
  }

  releasesOf(axis: string): Release[] {
    return [...(this.releases.get(axis)?.values() ?? [])].sort((a, b) => compareVersions(a.label, b.label));
  }

  /** `12` is the newest 12.x; `gcc-14.2` is the entry for 14, narrowed. */
  find(axis: string, label: string): Release | undefined {
    const exact = this.releases.get(axis)?.get(label);
    if (exact) return exact;
    const { family, version } = splitLabel(label);
    const siblings = this.releasesOf(axis).filter((release) => splitLabel(release.label).family === family);
    const newest = siblings.findLast((release) => (version ? matchesVersion(release.version, version) : family !== ''));
    if (newest) return { ...newest, label };
    const wider = siblings.findLast((release) =>
      release.provider === 'system'
        ? release.version === '' && family !== ''
        : release.provider === 'conda' && matchesVersion(version, release.version),
    );
    // An exact version overrules the entry's own limit on that package.
    return wider && { ...wider, label, version, pins: wider.pins?.filter((pin) => packageName(pin) !== family) };
  }

  findBase(label: string): Base | undefined {
    return this.bases.get(label.toLowerCase()) ?? (IMAGE_NAME.test(label) ? { label, image: label } : undefined);
  }

  supporting(name: 'packages' | 'compile-cache'): Release {
    const release = this.supportingReleases.get(name);
    if (!release) throw new Error(`The catalog has no supporting entry "${name}".`);
    return release;
  }

  unknownValue(axis: string, typed: string): string {
    if (axis !== 'base')
      return unknownChoice(
        `${axis} version`,
        typed,
        this.releasesOf(axis).map(({ label }) => label),
      );
    return `${unknownChoice('base', typed, [...this.bases.keys()])} A Docker image needs its tag, as in ubuntu:24.04.`;
  }

  /** `more` adds to what the solver is asked. */
  toolchain(release: Release, more: { conda?: string[]; pins?: string[]; without?: string[] } = {}): Toolchain {
    const { axis, label, version, provider, env, paths, setup, probes, cacheable, vendor, device } = release;
    const installed = provider === 'conda' || provider === 'script';
    const prefix = installed ? `${PREFIX_ROOT}/${axis}` : release.folder;
    const conda = [...(release.conda ?? []), ...(more.conda ?? [])];
    const solve = {
      conda,
      tools: release.tools ?? [],
      pins: [...(release.pins ?? []), ...(more.pins ?? [])],
      without: [...(release.without ?? []), ...(more.without ?? [])],
    };
    const names = [release.script, ...(release.files ?? [])].filter((name) => name !== undefined);
    const files = Object.fromEntries(names.map((name) => [name, release.texts[name] ?? '']));
    return {
      ...fill({ env, paths, setup, probes, cacheable }, version, prefix),
      axis,
      label,
      version,
      provider,
      prefix,
      vendor,
      device,
      libraries: this.axes.get(axis)?.libraries ?? [],
      install: installed
        ? {
            solve: fill(solve, version, prefix),
            omit: release.omit,
            shared: release.shared,
            script: release.script,
            files,
          }
        : undefined,
    };
  }
}

/** Fills in `{version}`, `{major}` and `{prefix}`, and leaves the shell's `${…}` alone. */
export function fill<T extends object>(data: T, version: string, prefix = ''): T {
  const values: Record<string, string> = { version, major: version.split('.')[0] ?? '', prefix };
  const replace = (text: string): string =>
    text.replace(/(?<!\$)\{(version|major|prefix)\}/g, (_, name: string) => values[name] ?? '');
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === 'string' ? replace(value) : value,
  ) as T;
}
