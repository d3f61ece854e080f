import { posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pack, type Pack } from 'tar-stream';
import { SOURCE_DATE_EPOCH } from '../../matrix/cell/environment-script.ts';

export type Chunks = AsyncIterable<Uint8Array> | Uint8Array[];

export type SourceEntry = { path: string } & (
  | { type: 'file'; executable: boolean; size: number; read(): Chunks }
  | { type: 'symlink'; target: string }
  | { type: 'directory' }
);

/** Up to this size a file is read in one piece, since a stream for it would cost more than its bytes. */
export const SMALL_FILE_BYTES = 2 ** 18;

const mtime = new Date(SOURCE_DATE_EPOCH * 1000);

/** The one form in which a source is stored: the same files give the same bytes, whoever packs them and from what. */
export async function* sourceTar(entries: SourceEntry[]): AsyncGenerator<Buffer> {
  const archive = pack();
  // tar-stream holds back only contents, so the headers of folders and links would pile up before a slow reader.
  let taken = Promise.resolve();
  addAll(archive, entries, () => taken).then(
    () => archive.finalize(),
    (error: Error) => archive.destroy(error),
  );
  // Each header and each padding comes on its own, which is too little for a write.
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of archive as AsyncIterable<Buffer>) {
    pieces.push(piece);
    if ((size += piece.length) < SMALL_FILE_BYTES) continue;
    let resume = (): void => undefined;
    taken = new Promise((resolve) => (resume = resolve));
    yield Buffer.concat(pieces.splice(0));
    resume();
    size = 0;
  }
  if (size > 0) yield Buffer.concat(pieces);
}

async function addAll(archive: Pack, entries: SourceEntry[], taken: () => Promise<void>): Promise<void> {
  const all = new Map<string, SourceEntry>(entries.map((entry) => [entry.path, entry]));
  addFolders(all);
  const add = (header: Parameters<Pack['entry']>[0], contents: Buffer = Buffer.alloc(0)): Promise<void> =>
    new Promise((resolve, reject) => archive.entry(header, contents, (error) => (error ? reject(error) : resolve())));
  await add({ name: './', type: 'directory', mode: 0o755, mtime });
  for (const entry of [...all.values()].sort((a, b) => (a.path < b.path ? -1 : 1))) {
    await taken();
    const header = { name: `./${entry.path}`, type: entry.type, mode: 0o755, mtime };
    if (entry.type !== 'file') {
      await add({ ...header, linkname: entry.type === 'symlink' ? entry.target : undefined });
      continue;
    }
    const data = entry.read();
    const file = { ...header, size: entry.size, mode: entry.executable ? 0o755 : 0o644 };
    await (Array.isArray(data) ? add(file, Buffer.concat(data)) : pipeline(data, archive.entry(file)));
  }
}

/** Adds the folders that paths only imply. */
export function addFolders(tree: Map<string, SourceEntry>, onAdd?: (folder: string) => void): void {
  // The loop also visits what it adds.
  for (const { path: child } of tree.values()) {
    const path = posix.dirname(child);
    if (path === '.' || tree.has(path)) continue;
    onAdd?.(path);
    tree.set(path, { path, type: 'directory' });
  }
}
