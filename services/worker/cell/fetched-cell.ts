import type { Readable } from 'node:stream';
import type { ShellValues } from '../../../matrix/cell/shell-text.ts';
import { InputError } from '../../../matrix/input-error.ts';
import { type PinnedToolchain, toolchainVolume } from '../../../matrix/tasks/pins.ts';
import type { CellTask } from '../../../matrix/tasks/task.ts';
import type { Container } from '../engine/engine.ts';
import type { GpuLease } from '../gpus/gpu-pool.ts';
import { type Archive, type RunningScript, type ScriptJob, withScript } from '../script.ts';
import type { Workshop } from '../workshop.ts';
import type { CompileCache } from './compile-cache.ts';
import { archivesOf, cellContainer, cellKit } from './kit.ts';
import { sourceMount } from './source-volumes.ts';

const INSTALL_ROUNDS = 3;

/** Where a cell's base and files come from. */
export interface Origin {
  readBlob(digest: string): Promise<Readable>;
  readBase(content: string): Promise<Readable>;
}

export interface Opening {
  /** Shell that comes before the environment. */
  preamble: string;
  lease?: GpuLease;
  /** What the container is labelled with, if not the task's kind. */
  purpose?: string;
  /** More for images/scripts/cell.sh, and for its folder. */
  values?: ShellValues;
  files?: Record<string, string>;
  signal: AbortSignal;
}

/** A build or a test with its base, toolchains and files on this machine. Runs, shells and images all start here. */
export class FetchedCell {
  private constructor(
    private readonly shop: Workshop,
    readonly task: CellTask,
    readonly image: string,
    private readonly archives: Archive[],
    private readonly cache?: CompileCache,
  ) {}

  static async fetch(shop: Workshop, origin: Origin, task: CellTask, cache?: CompileCache): Promise<FetchedCell> {
    const { base } = task.environment;
    if (base.arch !== shop.engine.info.arch)
      throw new InputError(`The cell is for ${base.arch}, and this engine is ${shop.engine.info.arch}.`);
    const toolchains = mounted(task, cache);
    for (const toolchain of toolchains) if (toolchain.contents) shop.eviction.markUsed(toolchainVolume(toolchain));
    const [image] = await Promise.all([
      shop.bases.hold(base, () => origin.readBase(base.content)),
      shop.installer.provide(toolchains),
    ]);
    const cell = new FetchedCell(shop, task, image, [], cache);
    try {
      for (const { folder, digest } of archivesOf(task)) {
        const archive: Archive = { folder, file: await shop.downloads.open(digest, () => origin.readBlob(digest)) };
        cell.archives.push(archive);
        // An output serves only the tests of one build.
        if (task.kind === 'test' && digest === task.output) continue;
        archive.mount = sourceMount(digest, (await archive.file.stat()).size);
        if (archive.mount) shop.eviction.markUsed(archive.mount.volume);
      }
      return cell;
    } catch (error) {
      await cell.close();
      throw error;
    }
  }

  job({ preamble, lease, purpose = this.task.kind, values, files }: Opening): ScriptJob {
    const { task, cache, archives } = this;
    const kit = cellKit(task, mounted(task, cache), preamble + (lease?.preamble ?? ''));
    const container = cellContainer(task, this.image, this.shop.engine.info, lease);
    const sources = new Map(archives.flatMap(({ mount }) => (mount ? [[mount.volume, mount]] : [])));
    const mounts = [...(container.mounts ?? []), ...(cache?.mounts ?? []), ...sources.values()];
    return {
      container: { ...container, purpose, mounts },
      script: 'cell.sh',
      values: { ...kit.values, ...cache?.values, ...values },
      files: { ...files, ...kit.files, ...cache?.files },
      archives,
    };
  }

  /** Lends a new container once it is set up. Only it can tell that a toolchain or a large source is absent: the engine makes a missing volume anew. */
  async start<T>(opening: Opening, use: (running: RunningScript) => Promise<T>): Promise<T> {
    const { engine, installer, sources } = this.shop;
    for (let round = 0; round <= INSTALL_ROUNDS; round++) {
      const ended = await withScript(engine, this.job(opening), opening.signal, async (running) => {
        const absent = await absentPrefixes(running);
        return absent.length > 0 ? { absent } : { result: await use(running) };
      });
      if (!ended.absent) return ended.result;
      const lacking = mounted(this.task, this.cache).filter(({ prefix = '' }) => ended.absent.includes(prefix));
      await Promise.all(lacking.map((toolchain) => installer.install(toolchain)));
      for (const { mount, file } of this.archives)
        if (mount && ended.absent.includes(mount.target)) await sources.fill(mount, file, opening.signal);
    }
    throw new Error('Its volumes vanished as fast as they were filled.');
  }

  /** Lends a container that is set up and runs nothing, and then closes the cell. */
  hold<T>(opening: Opening, use: (container: Container) => Promise<T>): Promise<T> {
    return this.start({ ...opening, purpose: 'shell', values: { HOLD: 'yes' } }, ({ container }) =>
      use(container),
    ).finally(() => this.close());
  }

  async close(): Promise<void> {
    await Promise.all(this.archives.map(({ file }) => file.close()));
  }
}

function mounted({ environment }: CellTask, cache?: CompileCache): PinnedToolchain[] {
  return [...environment.toolchains, ...(cache?.toolchains ?? [])];
}

/** Reads up to the script's first event, and leaves the rest of the output open. */
async function absentPrefixes({ output }: RunningScript): Promise<string[]> {
  let log = '';
  for (let item = await output.next(); !item.done; item = await output.next()) {
    if (item.value.kind === 'event') return item.value.fields;
    log = (log + item.value.data.toString()).slice(-2000);
  }
  throw new Error(`The cell's container ended while it was being set up: ${log.trim()}`);
}
