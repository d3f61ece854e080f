import { appendFileSync, readSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { posix } from 'node:path';
import { InputError } from '../../../matrix/input-error.ts';
import { limits, theLimit } from '../../../matrix/limits.ts';
import { fileChunks } from '../../contract/file-chunks.ts';
import { addFolders, SMALL_FILE_BYTES, type SourceEntry } from '../../contract/source-tar.ts';
import { Refusal } from '../refusal.ts';
import { readArchive } from './archive-formats.ts';
import type { Member } from './member.ts';

const MOST_NAME_BYTES = 255;
const MOST_PATH_BYTES = 4000;
/** macOS adds these to archives. */
const FINDER_FILES = /(^|\/)(__MACOSX(\/|$)|\._)/;

type Tree = Map<string, SourceEntry>;

/** Gathers the members of archives, within the limits: their names in memory, their contents in one file. */
export class Spool {
  private readonly tree: Tree = new Map();
  private readonly totals = { spooled: 0, unpacked: 0, members: 0, names: 0 };

  constructor(private readonly file: FileHandle) {}

  /** An archive whose only content is one folder stands for what is in that folder. */
  async add(archive: string, folder: string): Promise<void> {
    const tree: Tree = new Map();
    let rooted = false;
    for await (const member of readArchive(archive)) {
      const path = pathOf(member.name);
      this.count(member.name, member.type === 'file' ? member.size : 0);
      // `tar -C folder .` names the folder itself, which says that there is none to strip.
      rooted ||= path === '.';
      if (path !== '.' && !FINDER_FILES.test(path)) tree.set(path, await this.entryOf(member, path, tree));
    }
    this.complete(tree);
    const all = [...tree.values()];
    const [top, ...others] = all.filter(({ path }) => !path.includes('/'));
    const entries = !rooted && top?.type === 'directory' && others.length === 0 ? below(all, top.path) : all;
    const prefix = folder && `${pathOf(folder)}/`;
    for (const path of this.tree.keys()) if (`${path}/`.startsWith(prefix)) this.tree.delete(path);
    for (const entry of entries) this.tree.set(prefix + entry.path, { ...entry, path: prefix + entry.path });
  }

  entries(): SourceEntry[] {
    this.complete(this.tree);
    return [...this.tree.values()];
  }

  private async entryOf(member: Member, path: string, earlier: Tree): Promise<SourceEntry> {
    if (member.type === 'directory') return { path, type: 'directory' };
    if (member.type === 'symlink') {
      const { target } = member;
      if (target === '' || target.includes('\0') || Buffer.byteLength(target) > MOST_PATH_BYTES)
        throw new InputError(`In the archive, the link "${path}" has no valid target.`);
      this.totals.names += Buffer.byteLength(target);
      return { path, type: 'symlink', target };
    }
    if (member.type === 'link') {
      const linked = earlier.get(pathOf(member.target));
      if (!linked) throw new InputError(`In the archive, "${path}" is a hard link to a file that is not in it.`);
      if (linked.type === 'file') this.totals.unpacked += linked.size;
      return { ...linked, path };
    }
    const { size, executable } = member;
    const start = this.totals.spooled;
    for await (const chunk of member.read()) appendFileSync(this.file.fd, chunk);
    this.totals.spooled += size;
    return { path, type: 'file', executable, size, read: () => this.read(start, size) };
  }

  private read(start: number, size: number): AsyncIterable<Buffer> | Buffer[] {
    if (size > SMALL_FILE_BYTES) return fileChunks(this.file, start, start + size);
    const data = Buffer.allocUnsafe(size);
    return [data.subarray(0, readSync(this.file.fd, data, 0, size, start))];
  }

  /** Nothing may lie beyond a link, or unpacking would write wherever that points. */
  private complete(tree: Tree): void {
    addFolders(tree, (folder) => this.count(folder, 0));
    for (const path of tree.keys()) {
      const parent = tree.get(posix.dirname(path));
      if (parent && parent.type !== 'directory')
        throw new InputError(`In the archive, "${path}" lies beyond "${parent.path}", which is no folder.`);
    }
    this.requireLimits();
  }

  private count(name: string, size: number): void {
    this.totals.members++;
    this.totals.names += Buffer.byteLength(name);
    this.totals.unpacked += size;
    this.requireLimits();
  }

  private requireLimits(): void {
    const { unpacked, members, names } = this.totals;
    if (unpacked > limits.unpackedBytes)
      throw new Refusal(413, `The archive unpacks to more than ${theLimit('unpackedBytes')}.`);
    if (members > limits.files) throw new Refusal(413, `The archive holds more than ${theLimit('files')} files.`);
    if (names > limits.nameBytes)
      throw new Refusal(413, `The names in the archive take more than ${theLimit('nameBytes')}.`);
  }
}

export function below(entries: SourceEntry[], folder: string): SourceEntry[] {
  return entries
    .filter(({ path }) => path.startsWith(`${folder}/`))
    .map((entry) => ({ ...entry, path: entry.path.slice(folder.length + 1) }));
}

function pathOf(name: string): string {
  const steps = name.split('/');
  if (name.startsWith('/') || steps.includes('..'))
    throw new InputError(`In the archive, "${name.slice(0, 200)}" lies outside its folder.`);
  const tooLong =
    Buffer.byteLength(name) > MOST_PATH_BYTES || steps.some((step) => Buffer.byteLength(step) > MOST_NAME_BYTES);
  if (tooLong || name.includes('\0'))
    throw new InputError(`In the archive, "${name.slice(0, 80)}" is no valid file name.`);
  return posix.normalize(name).replace(/\/$/, '');
}
