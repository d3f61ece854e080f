import pLimit, { type LimitFunction } from 'p-limit';
import * as z from 'zod';
import { neededPackages, solvedPackageSchema } from '../../../matrix/catalog/needed-packages.ts';
import type { SolveRequest } from '../../../matrix/catalog/toolchain.ts';
import type { ShellValues } from '../../../matrix/cell/shell-text.ts';
import { shareWork } from '../../../matrix/memoize.ts';
import {
  installValues,
  type PinnedToolchain,
  type Platform,
  type Solution,
  toolchainVolume,
} from '../../../matrix/tasks/pins.ts';
import { containerScript } from '../../contract/installation.ts';
import { installerImage } from '../bases/images.ts';
import type { ContainerSpec, Engine } from '../engine/engine.ts';
import { PermanentFault } from '../permanent-fault.ts';
import { runScript, type ScriptJob, type ScriptResult } from '../script.ts';
import type { WorkerSettings } from '../settings.ts';
import { siteFiles } from '../site.ts';
import { INDEX_VOLUME, mountOf } from './volumes.ts';

const SUBDIRS = { amd64: 'linux-64', arm64: 'linux-aarch64', ppc64le: 'linux-ppc64le' };
const INSTALL_MS = 2 * 3_600_000;

const answerSchema = z.object({
  solver_problems: z.array(z.string()).optional(),
  actions: z.object({ LINK: z.array(solvedPackageSchema) }).optional(),
});

/** All that images/scripts/install.sh is told of a toolchain. */
export function installJob(toolchain: PinnedToolchain): ShellValues {
  const { packages = [], tools = [] } = toolchain.solution ?? {};
  return { ...installValues(toolchain), PACKAGES: packages, TOOLS: tools };
}

/** Solves toolchains and installs them into volumes, in containers that can reach conda-forge. */
export class Installer {
  private readonly installing = new Map<string, Promise<void>>();
  private readonly present = new Set<string>();
  private readonly tried = new Set<string>();
  private readonly atOnce: LimitFunction;

  /** Several cells wait for one install, so it ends with `closing` and not with any of them. */
  constructor(
    private readonly engine: Engine,
    private readonly settings: WorkerSettings,
    private readonly closing: AbortSignal,
  ) {
    this.atOnce = pLimit(Math.min(engine.info.cores + 2, 8));
  }

  async solve(
    { conda, tools, pins, without }: SolveRequest,
    { arch, glibc }: Platform,
    signal: AbortSignal,
  ): Promise<Solution> {
    if (conda.length + tools.length === 0) return { packages: [] };
    const forPlatform = (specs: string[]): string[] =>
      specs.map((spec) => spec.replaceAll('{platform}', SUBDIRS[arch]));
    const values = {
      PLATFORM: SUBDIRS[arch],
      GLIBC: glibc,
      INDEX: '/index',
      PACKAGES: forPlatform(conda),
      TOOLS: forPlatform(tools),
    };
    const container = { purpose: 'Solving', mounts: [{ volume: INDEX_VOLUME, target: values.INDEX, writable: true }] };
    const files = { condarc: JSON.stringify({ pinned_packages: forPlatform(pins) }) };
    const { events, log } = await this.run(container, { script: 'solve.sh', values, files }, signal);
    const read = (event: string, specs: string[], dropped: string[]): string[] => {
      const { actions, solver_problems: problems } = answerSchema.parse(JSON.parse(events.get(event) || '{}'));
      const absent = events
        .get('absent')
        ?.replace(/( =\*)? \*$/gm, '')
        .split('\n')
        .join(', ');
      if (problems && absent) throw new PermanentFault(`conda-forge has no package ${absent} for ${SUBDIRS[arch]}.`);
      if (problems)
        throw new PermanentFault(
          `conda-forge has no solution for ${specs.join(', ')} on glibc ${glibc}: ${problems.slice(0, 3).join('; ')}`,
        );
      if (!actions) throw new Error(`Could not solve ${specs.join(', ')}: ${log}`);
      const kept = neededPackages(actions.LINK, specs, dropped);
      return kept.map(({ subdir, fn, sha256 }) => `${subdir}/${fn}#${sha256}`).sort();
    };
    return {
      packages: conda.length > 0 ? read('packages', values.PACKAGES, without) : [],
      tools: tools.length > 0 ? read('tools', values.TOOLS, []) : undefined,
    };
  }

  /**
   * Installs those whose volume is absent. A volume that exists may still be unfinished: each cell checks the
   * ready markers itself, which costs nothing, and calls `install` for what it finds lacking.
   */
  async provide(toolchains: PinnedToolchain[]): Promise<void> {
    const unknown = toolchains.filter(
      (toolchain) => toolchain.contents && !this.present.has(toolchainVolume(toolchain)),
    );
    if (unknown.length === 0) return;
    const existing = new Set((await this.engine.volumes()).map(({ name }) => name));
    await Promise.all(
      unknown.map(async (toolchain) => {
        const volume = toolchainVolume(toolchain);
        if (this.installing.has(volume) || !(existing.has(volume) || this.present.has(volume)))
          await this.install(toolchain);
        this.present.add(volume);
      }),
    );
  }

  /** Provides the first of these that it has not tried, unless cells are waiting for other installs. */
  prefetch(toolchains: PinnedToolchain[]): void {
    const next = toolchains.find((toolchain) => !this.tried.has(toolchainVolume(toolchain)));
    if (!next || this.installing.size > 0 || this.closing.aborted) return;
    this.tried.add(toolchainVolume(next));
    // A cell that needs it will meet the failure again, and report it.
    this.provide([next]).then(
      () => this.prefetch(toolchains),
      () => undefined,
    );
  }

  install(toolchain: PinnedToolchain): Promise<void> {
    const { axis, label, install } = toolchain;
    const volume = toolchainVolume(toolchain);
    return shareWork(this.installing, volume, async () => {
      const container = {
        purpose: `Installing ${axis} ${label}`,
        locks: [volume],
        mounts: mountOf(toolchain).map((mount) => ({ ...mount, writable: true })),
      };
      const values = installJob(toolchain);
      const files = Object.fromEntries(
        Object.entries(install?.files ?? {}).map(([name, text]) => [`files/${name}`, text]),
      );
      await this.atOnce(() => this.run(container, { script: 'install.sh', values, files }, this.closing));
      this.present.add(volume);
    });
  }

  async idle(): Promise<void> {
    await Promise.allSettled(this.installing.values());
  }

  private async run(
    container: Pick<ContainerSpec, 'purpose' | 'mounts' | 'locks'>,
    job: Omit<ScriptJob, 'container'>,
    signal: AbortSignal,
  ): Promise<ScriptResult> {
    const image = await installerImage(this.engine, this.settings);
    return runScript(
      this.engine,
      {
        ...job,
        container: { ...container, image: image.id, user: '0', network: this.settings.installNetwork },
        files: { ...job.files, ...siteFiles(), 'conda.sh': containerScript('conda.sh') },
      },
      AbortSignal.any([signal, AbortSignal.timeout(INSTALL_MS)]),
    );
  }
}
