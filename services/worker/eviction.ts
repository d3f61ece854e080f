import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../matrix/group-by.ts';
import type { Evicted } from '../contract/resources.ts';
import { installerImage } from './bases/images.ts';
import type { Engine, Volume } from './engine/engine.ts';
import { runScript } from './script.ts';
import type { WorkerSettings } from './settings.ts';

const MARK_MS = 60_000;
const REMEASURE_MS = 10 * 60_000;

/** No container has a base between the start of a run and its first build, or between two builds. */
const BASE_HOLD_MS = 3_600_000;

interface Item {
  bytes: number;
  usedAt: number;
  remove: () => Promise<boolean>;
}

/** Holds compatrix's volumes and base images on an engine to a budget, by removing those that were used longest ago. */
export class Eviction {
  private readonly folder: string;
  private readonly marked = new Map<string, number>();

  constructor(
    private readonly engine: Engine,
    private readonly settings: WorkerSettings,
  ) {
    this.folder = join(settings.folder, 'volumes');
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
  }

  /** Whether this worker has used a volume that has never been measured, and so may have passed the budget. */
  get mayHaveGrown(): boolean {
    return [...this.marked.keys()].some((volume) => !this.modified(volume, 'size'));
  }

  markUsed(volume: string): void {
    if (Date.now() - (this.marked.get(volume) ?? 0) < MARK_MS) return;
    this.marked.set(volume, Date.now());
    writeFileSync(this.path(volume, 'used'), '');
  }

  /** Spares what was used in the last `graceMs`. The engine itself spares what a container has mounted. */
  async evict(budget: number, graceMs: number, signal: AbortSignal): Promise<Evicted> {
    const volumes = await this.engine.volumes();
    await this.measure(
      volumes.filter((volume) => this.needsMeasuring(volume)),
      signal,
    );
    const all = [...volumes.map((volume) => this.volumeItem(volume)), ...(await this.imageItems())];
    const result: Evicted = { removed: 0, freed: 0, kept: all.reduce((sum, { bytes }) => sum + bytes, 0) };
    for (const { bytes, usedAt, remove } of all.sort((a, b) => a.usedAt - b.usedAt)) {
      if (result.kept <= budget || Date.now() - usedAt < graceMs) break;
      if (await remove())
        Object.assign(result, { removed: result.removed + 1, freed: result.freed + bytes, kept: result.kept - bytes });
    }
    return result;
  }

  private volumeItem(volume: Volume): Item {
    const remove = async (): Promise<boolean> => {
      if (!(await this.engine.removeVolume(volume.name))) return false;
      for (const kind of ['used', 'size'] as const) rmSync(this.path(volume.name, kind), { force: true });
      return true;
    };
    return { bytes: this.size(volume).bytes, usedAt: this.usedAt(volume), remove };
  }

  /** Only our own names are taken away, so an image that has another stays. A run names its base anew as it starts. */
  private async imageItems(): Promise<Item[]> {
    return [...groupBy(await this.engine.ownImages(), ({ id }) => id).values()].map((names) => ({
      bytes: names[0]?.bytes ?? 0,
      usedAt: Math.max(...names.map(({ taggedAt }) => taggedAt)) + BASE_HOLD_MS,
      remove: async () => {
        for (const { name } of names) if (!(await this.engine.removeImage(name))) return false;
        return true;
      },
    }));
  }

  private needsMeasuring(volume: Volume): boolean {
    const measuredAt = this.modified(volume.name, 'size');
    if (measuredAt < volume.createdAt) return true;
    const changes = !this.size(volume).final;
    return changes && this.usedAt(volume) + MARK_MS > measuredAt && Date.now() - measuredAt > REMEASURE_MS;
  }

  /** In a container of ours: asking the engine would make it measure everyone's images and volumes too. */
  private async measure(volumes: Volume[], signal: AbortSignal): Promise<void> {
    if (volumes.length === 0) return;
    const mounts = volumes.map(({ name }) => ({ volume: name, target: `/volumes/${name}`, writable: true }));
    const image = await installerImage(this.engine, this.settings);
    const container = { image: image.id, user: '0', purpose: 'Measuring volumes', mounts };
    const events = await runScript(this.engine, { container, script: 'measure.sh' }, signal);
    for (const { name } of volumes) writeFileSync(this.path(name, 'size'), events.get(name) ?? '');
  }

  private size({ name }: Volume): { bytes: number; final: boolean } {
    const [kilobytes, state] = this.modified(name, 'size')
      ? readFileSync(this.path(name, 'size'), 'utf8').split(' ')
      : [];
    return { bytes: (Number(kilobytes) || 0) * 1024, final: state === 'final' };
  }

  private usedAt({ name, createdAt }: Volume): number {
    return Math.max(createdAt, this.modified(name, 'used'));
  }

  private modified(volume: string, kind: 'used' | 'size'): number {
    return statSync(this.path(volume, kind), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  private path(volume: string, kind: 'used' | 'size'): string {
    return join(this.folder, `${volume}.${kind}`);
  }
}
