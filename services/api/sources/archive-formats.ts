import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { extract, type Header } from 'tar-stream';
import { InputError } from '../../../matrix/input-error.ts';
import { limits, theLimit } from '../../../matrix/limits.ts';
import { messageOf, SetupError } from '../../contract/setup-error.ts';
import type { Member } from './member.ts';
import { zipMembers } from './zip-members.ts';

const BLOCK = 512;
/** A tar that stops between two members lacks only this. */
const END = Buffer.alloc(BLOCK);
/** Contents, headers and padding together. It stops an endless run of blocks that hold no file. */
const MOST_TAR_BYTES = limits.unpackedBytes + limits.files * 4 * BLOCK;

const READERS: [magic: string, read: (path: string) => AsyncIterable<Member>][] = [
  ['504b', zipMembers],
  ['1f8b', (path) => tarMembers(pipeline(createReadStream(path), createGunzip(), () => undefined))],
  ['425a68', (path) => throughProgram('bzip2', path)],
  ['fd377a585a', (path) => throughProgram('xz', path, '--memlimit=512MiB')],
  ['28b52ffd', (path) => throughProgram('zstd', path)],
];

/** The members of a zip file or of a tar, compressed or not. Devices and pipes are left out. */
export async function* readArchive(path: string): AsyncGenerator<Member> {
  const head = await buffer(createReadStream(path, { end: BLOCK - 1 }));
  const isTar = head.subarray(257, 262).toString() === 'ustar';
  const read = isTar ? undefined : READERS.find(([magic]) => head.toString('hex').startsWith(magic))?.[1];
  try {
    // A tar from before ustar has no magic, but any header is padded with zeros.
    if (!read && !head.includes(0)) throw new Error(head.length === 0 ? 'it is empty' : 'it is none of those');
    for await (const member of read?.(path) ?? tarMembers(createReadStream(path))) {
      yield member.type === 'file' ? { ...member, read: () => readable(member.read()) } : member;
    }
  } catch (error) {
    throw error instanceof SetupError ? error : unreadable(error);
  }
}

async function* readable(data: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* data;
  } catch (error) {
    throw unreadable(error);
  }
}

function unreadable(error: unknown): InputError {
  return new InputError(
    `Cannot read the archive as zip or as tar (plain, gz, bz2, xz or zst): ${messageOf(error).replace(/\.?$/, '.')}`,
  );
}

async function* tarMembers(tar: Readable): AsyncGenerator<Member> {
  // Automake still writes the format from before ustar.
  const entries = extract({ allowUnknownFormat: true } as Parameters<typeof extract>[0]);
  tar.on('error', (error) => entries.destroy(error)).pipe(entries);
  let bytes = 0;
  let last: Buffer = Buffer.alloc(0);
  tar.on('data', (chunk: Buffer) => {
    last = Buffer.concat([last, chunk.subarray(-END.length)]).subarray(-END.length);
    if ((bytes += chunk.length) > MOST_TAR_BYTES)
      entries.destroy(new Error(`it unpacks to more than ${theLimit('unpackedBytes')}`));
  });
  try {
    for await (const entry of entries) {
      const member = tarMember(entry.header, entry as AsyncIterable<Buffer>);
      if (member) yield member;
      entry.resume();
    }
    if (!last.equals(END)) throw new Error('it is cut short');
  } finally {
    tar.destroy();
  }
}

function tarMember(header: Header, data: AsyncIterable<Buffer>): Member | undefined {
  const { name, type, mode, size, linkname, pax } = header;
  if (!type || Object.keys(pax ?? {}).some((key) => key.startsWith('GNU.sparse.')))
    throw new Error(`"${name.slice(0, 200)}" is sparse or of an unknown kind; pack it without --sparse`);
  if (type === 'directory' || name.endsWith('/')) return { name, type: 'directory' };
  if (type === 'symlink' || type === 'link') return { name, type, target: linkname ?? '' };
  if (type !== 'file' && type !== 'contiguous-file') return undefined;
  return { name, type: 'file', executable: (mode & 0o100) > 0, size, read: () => data };
}

async function* throughProgram(program: string, path: string, ...flags: string[]): AsyncGenerator<Member> {
  const child = spawn(program, ['--decompress', '--stdout', ...flags, path]);
  await once(child, 'spawn').catch(() => {
    throw new SetupError(`The server needs the program ${program} to read this archive, and it is not on PATH.`);
  });
  const [closed, complaint] = [once(child, 'close'), text(child.stderr)];
  try {
    yield* tarMembers(child.stdout);
    if ((await closed)[0] !== 0) throw new Error((await complaint).replaceAll(path, 'archive').trim());
  } finally {
    child.kill();
  }
}
