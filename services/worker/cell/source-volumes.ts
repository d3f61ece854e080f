import type { FileHandle } from 'node:fs/promises';
import { PREFIX_ROOT } from '../../../matrix/catalog/toolchain.ts';
import { shareWork } from '../../../matrix/memoize.ts';
import { fileChunks } from '../../contract/file-chunks.ts';
import { installerImage } from '../bases/images.ts';
import type { Engine } from '../engine/engine.ts';
import { type Archive, runScript } from '../script.ts';
import type { WorkerSettings } from '../settings.ts';

/** Below this, sending a source to each container costs less than one more container. */
const LARGE_BYTES = 16 * 2 ** 20;

type SourceMount = NonNullable<Archive['mount']>;

/** The volume for a source that is too large to send to each container. */
export function sourceMount(digest: string, bytes: number): SourceMount | undefined {
  if (bytes < LARGE_BYTES) return undefined;
  return { volume: `compatrix-source-${digest.slice(0, 32)}`, target: `${PREFIX_ROOT}/.sources/${digest}` };
}

/** Sends a large source to the engine once. Like a toolchain's, its volume has a lock and a ready marker, and is evicted. */
export class SourceVolumes {
  private readonly filling = new Map<string, Promise<unknown>>();

  constructor(
    private readonly engine: Engine,
    private readonly settings: WorkerSettings,
  ) {}

  /** Whoever comes while another cell's copy is under way only waits for that to end, and then looks again. */
  async fill(mount: SourceMount, file: FileHandle, signal: AbortSignal): Promise<void> {
    const copy = async (): Promise<unknown> => {
      // Not the cell's base, whose programs could put anything into a volume that other projects read.
      const { id: image } = await installerImage(this.engine, this.settings);
      const mounts = [{ ...mount, writable: true }];
      const container = { image, user: '0', purpose: 'Keeping a source', mounts, locks: [mount.volume] };
      const values = { VOLUME: mount.target, SIZE: (await file.stat()).size };
      return runScript(this.engine, { container, script: 'keep-archive.sh', values, input: fileChunks(file) }, signal);
    };
    await (this.filling.get(mount.volume)?.catch(() => undefined) ?? shareWork(this.filling, mount.volume, copy));
  }
}
