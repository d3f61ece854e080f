import { createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../../../matrix/input-error.ts';
import { limits, theLimit } from '../../../matrix/limits.ts';
import { type Chunks, type SourceEntry, sourceTar } from '../../contract/source-tar.ts';
import type { Files } from '../record/files.ts';
import { Refusal } from '../refusal.ts';
import { below, Spool } from './spool.ts';

const TOO_LARGE = `The archive is larger than ${theLimit('uploadBytes')}.`;

/** An archive, and the folder of the source that it fills. */
export interface Part {
  folder: string;
  path: string;
}

/**
 * Stores an archive in the one form of sources, and gives its digest. Nothing is ever unpacked on the server:
 * contents go into one spool file, so an archive has no folder to write outside of.
 */
export async function storeArchive(files: Files, project: string, data: Chunks, announcedBytes = 0): Promise<string> {
  if (announcedBytes > limits.uploadBytes) throw new Refusal(413, TOO_LARGE);
  return files.withScratch(async (path) => {
    await pipeline(atMost(data, limits.uploadBytes, TOO_LARGE), createWriteStream(path));
    return storeParts(files, project, [{ folder: '', path }]);
  });
}

/** Stores several archives as one source. Each replaces what those before it had in its folder. */
export function storeParts(files: Files, project: string, parts: Part[]): Promise<string> {
  return withEntries(files, parts, (entries) => files.put(project, sourceTar(entries)));
}

/** Stores the folders or archives at `paths` within a stored source, each as a source of its own. Gives their digests. */
export function storeWithin(
  files: Files,
  project: string,
  stored: string,
  paths: string[],
): Promise<Map<string, string>> {
  return withEntries(files, [{ folder: '', path: stored }], async (entries) => {
    const digests = new Map<string, string>();
    for (const path of paths) {
      const inner = posix.normalize(path).replace(/\/$/, '');
      const named = entries.find((entry) => entry.path === inner);
      if (!named || named.type === 'symlink')
        throw new InputError(`The uploaded archive has no folder or file "${path}".`);
      const digest =
        named.type === 'file'
          ? storeArchive(files, project, named.read())
          : files.put(project, sourceTar(below(entries, inner)));
      digests.set(path, await digest);
    }
    return digests;
  });
}

export async function* atMost(data: Chunks, bytes: number, message: string): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of data) {
    if ((size += chunk.length) > bytes) throw new Refusal(413, message);
    yield chunk;
  }
}

function withEntries<T>(files: Files, parts: Part[], use: (entries: SourceEntry[]) => Promise<T>): Promise<T> {
  return files.withScratch(async (scratch) => {
    const file = await open(scratch, 'ax+');
    try {
      const spool = new Spool(file);
      for (const { folder, path } of parts) await spool.add(path, folder);
      return await use(spool.entries());
    } finally {
      await file.close();
    }
  });
}
