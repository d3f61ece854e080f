import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { CELL_USER, KIT_FOLDER, SOURCE_DATE_EPOCH } from '../../../matrix/cell/environment-script.ts';
import {
  changedVariables,
  type ImageSettings,
  installedOf,
  OPEN_FOLDERS,
} from '../../../matrix/reproduce/baked-image.ts';
import { fileChunks } from '../../contract/file-chunks.ts';
import { containerScript } from '../../contract/installation.ts';
import type { FetchedCell } from '../cell/fetched-cell.ts';
import type { Container } from '../engine/engine.ts';
import type { Workshop } from '../workshop.ts';
import { extendedImage, type Layer } from './image-archive.ts';

const VARIABLES = 'bake-variables.sh';

/** Makes an image from the very volumes that cells mount, so nothing is downloaded and nothing can drift. */
export class Baker {
  private constructor(
    private readonly shop: Workshop,
    private readonly cell: FetchedCell,
    private readonly container: Container,
  ) {}

  static open<T>(
    shop: Workshop,
    cell: FetchedCell,
    signal: AbortSignal,
    use: (baker: Baker) => Promise<T>,
  ): Promise<T> {
    // Steps say `make -j$JOBS`, which would start jobs without limit if it were unset.
    const opening = { preamble: 'export JOBS=1\n', files: { [VARIABLES]: containerScript(VARIABLES) }, signal };
    return cell.hold(opening, (container) => use(new Baker(shop, cell, container)));
  }

  /** What the cell's environment script sets, as observed in the container. */
  async variables(): Promise<Record<string, string>> {
    return changedVariables(await text(this.outputOf(['bash', '-e', '-o', 'pipefail', `${KIT_FOLDER}/${VARIABLES}`])));
  }

  /** With a layer for each toolchain, which images on the same base and compiler partly share. */
  async bake(name: string, settings: ImageSettings): Promise<void> {
    const { engine, downloads } = this.shop;
    const files: FileHandle[] = [];
    const spool = async (comment: string, tar: AsyncIterable<Buffer>): Promise<Layer> => {
      const [file, hash] = [await downloads.scratch(), createHash('sha256')];
      files.push(file);
      for await (const chunk of tar) {
        hash.update(chunk);
        await file.appendFile(chunk);
      }
      return { comment, sha256: hash.digest('hex'), size: (await file.stat()).size, data: () => fileChunks(file) };
    };
    try {
      const layers = [await spool('compatrix: folders', openFolders())];
      for (const { axis, label, prefix } of installedOf(this.cell.task.environment)) {
        // conda's records name the mirror, with any credential in its address.
        const tar = ['tar', '-c', '-C', '/', '--numeric-owner', `--exclude=.${prefix}/conda-meta`, `.${prefix}`];
        layers.push(await spool(`compatrix: ${axis} ${label}`, this.outputOf(tar)));
      }
      await engine.loadImage(extendedImage(await engine.saveImage(this.cell.image), name, layers, settings));
    } finally {
      await Promise.all(files.map((file) => file.close()));
    }
  }

  private async *outputOf(command: string[]): AsyncGenerator<Buffer> {
    let complaint = '';
    const onErrorOutput = (data: Buffer): string => (complaint = (complaint + data.toString()).slice(-2000));
    const session = await this.shop.engine.enter(this.container, { command, terminal: false, onErrorOutput });
    yield* session.output;
    const exitCode = await session.exitCode();
    if (exitCode !== 0) throw new Error(`${command.join(' ')} failed with exit code ${exitCode}: ${complaint.trim()}`);
  }
}

function openFolders(): AsyncIterable<Buffer> {
  const archive = pack();
  const common = { type: 'directory', mtime: new Date(SOURCE_DATE_EPOCH * 1000) } as const;
  archive.entry({ ...common, name: 'tmp', mode: 0o1777 });
  for (const folder of OPEN_FOLDERS)
    archive.entry({ ...common, name: folder.slice(1), mode: 0o777, uid: parseInt(CELL_USER) });
  archive.finalize();
  return archive as AsyncIterable<Buffer>;
}
