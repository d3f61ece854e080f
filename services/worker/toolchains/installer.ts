import pLimit, { type LimitFunction } from 'p-limit';
import type { ShellValues } from '../../../matrix/cell/shell-text.ts';
import { shareWork } from '../../../matrix/memoize.ts';
import { installValues, type PinnedToolchain, toolchainVolume } from '../../../matrix/tasks/pins.ts';
import type { Engine } from '../engine/engine.ts';
import type { WorkerSettings } from '../settings.ts';
import { runCondaScript } from './conda-script.ts';
import { mountOf, SHARED_PACKAGES } from './volumes.ts';

/** All that images/scripts/install.sh is told of a toolchain. */
export function installJob(toolchain: PinnedToolchain): ShellValues {
  const { packages = [], tools = [] } = toolchain.solution ?? {};
  return { ...installValues(toolchain), PACKAGES: packages, TOOLS: tools };
}

/** Installs toolchains into volumes. */
export class Installer {
  private readonly installing = new Map<string, Promise<void>>();
  private readonly present = new Set<string>();
  private readonly tried = new Set<string>();
  private readonly atOnce: LimitFunction;
  private ahead: PinnedToolchain[] = [];

  /** Several cells wait for one install, so it ends with `closing` and not with any of them. */
  constructor(
    private readonly engine: Engine,
    private readonly settings: WorkerSettings,
    private readonly closing: AbortSignal,
  ) {
    this.atOnce = pLimit(Math.min(Math.max(engine.info.cores, 2), 8));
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
    this.prefetch();
  }

  /** Provides these one by one, whenever no cell is waiting for other installs. */
  prefetch(toolchains: PinnedToolchain[] = this.ahead): void {
    this.ahead = toolchains;
    const next = toolchains.find(
      (toolchain) => ![this.tried, this.present].some((volumes) => volumes.has(toolchainVolume(toolchain))),
    );
    if (!next || this.installing.size > 0 || this.closing.aborted) return;
    this.tried.add(toolchainVolume(next));
    // A cell that needs it will meet the failure again, and report it.
    this.provide([next]).catch(() => undefined);
  }

  install(toolchain: PinnedToolchain): Promise<void> {
    const { axis, label, install } = toolchain;
    const volume = toolchainVolume(toolchain);
    return shareWork(this.installing, volume, async () => {
      const container = {
        purpose: `Installing ${axis} ${label}`,
        locks: [volume],
        mounts: [...mountOf(toolchain), ...(install?.shared ? [SHARED_PACKAGES] : [])].map((mount) => ({
          ...mount,
          writable: true,
        })),
      };
      const values = installJob(toolchain);
      const files = Object.fromEntries(
        Object.entries(install?.files ?? {}).map(([name, text]) => [`files/${name}`, text]),
      );
      const job = { container, script: 'install.sh', values, files };
      await this.atOnce(() => runCondaScript(this.engine, this.settings, job, this.closing));
      this.present.add(volume);
    });
  }

  async idle(): Promise<void> {
    await Promise.allSettled(this.installing.values());
  }
}
