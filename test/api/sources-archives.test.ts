import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { pack } from 'tar-stream';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../matrix/input-error.ts';
import { Refusal } from '../../services/api/refusal.ts';
import { storeArchive, storeWithin } from '../../services/api/sources/archive.ts';
import { folderWith } from '../support/folders.ts';
import { contentsOf, fetcher, tarOf } from '../support/source-hosts.ts';

const { store } = fetcher();
const upload = (data: Buffer) => storeArchive(store.files, 'solver', Readable.from([data]));
const unpacked = async (data: Buffer) => contentsOf(store, 'solver', await upload(data));
const made = (cwd: string, command: string) => execFileSync('sh', ['-c', command], { cwd });

/** A tar with members that the system's tar would not write. */
function crafted(...headers: any[]) {
  const archive = pack();
  for (const header of headers) archive.entry(header, header.type ? undefined! : 'text');
  archive.finalize();
  return buffer(archive as any);
}

/** Changes a field of a tar's first header. */
function patched(tar: Buffer, offset: number, value: string) {
  tar.write(value, offset);
  const sum = tar
    .fill(' ', 148, 156)
    .subarray(0, 512)
    .reduce((a, b) => a + b);
  tar.write(`${sum.toString(8).padStart(6, '0')}\0`, 148);
  return tar;
}

const long = `${'folder/'.repeat(20)}${'n'.repeat(200)}`;
const files = { 'src/main.c': 'main', empty: '', 'été ß.txt': 'accents', [long]: 'long' };
const cwd = folderWith(
  Object.fromEntries(Object.entries({ ...files, run: '' }).map(([name, text]) => [`top/${name}`, text])),
);
chmodSync(join(cwd, 'top/run'), 0o755);
symlinkSync('src/main.c', join(cwd, 'top/soft'));
linkSync(join(cwd, 'top/src/main.c'), join(cwd, 'top/hard'));
const packings = ['', '--format=pax', '--gzip', '--bzip2', '--xz'].map((flag) => `tar -c ${flag} top`);
const archives = [...packings, 'tar -c -C top .', 'zip -qry a.zip top && cat a.zip'].map(
  (command) => [command, made(cwd, command)] as const,
);

describe('an archive', () => {
  it.each(archives)('from "%s" gives the same files and digest, less its top folder', async (_, data) => {
    expect(await unpacked(data)).toEqual({ ...files, 'run*': '', soft: '-> src/main.c', hard: 'main' });
    expect(await upload(data)).toBe(await upload(archives[0]![1]));
  });

  it.each(archives)('from "%s" is refused when cut short', async (_, data) => {
    for (const length of [5, 100, 512, 1024, data.length >> 2].filter((each) => each < data.length))
      await expect(upload(data.subarray(0, length))).rejects.toThrow('Cannot read the archive');
  });

  it.each(['-0', '-9'])('may be a zip (%s) with large files, whose checksums must hold', async (level) => {
    const large = 'text '.repeat(100_000);
    const zip = made(folderWith({ large, small: 'text' }), `zip -q ${level} a.zip large small && cat a.zip`);
    expect(await unpacked(zip)).toEqual({ large, small: 'text' });
    zip.write('next', zip.lastIndexOf('text'));
    await expect(upload(zip)).rejects.toThrow('"small" is damaged');
  });

  it('may be in the format that Automake writes', async () => {
    expect(await unpacked(tarOf({ 'top/src/a.c': 'a' }, '--format=v7'))).toEqual({ 'src/a.c': 'a' });
  });

  it('keeps its only folder when it was packed from inside, and loses what macOS adds', async () => {
    expect(await unpacked(made(folderWith({ 'src/a.c': '' }), 'tar -c .'))).toEqual({ 'src/a.c': '' });
    expect(await unpacked(tarOf({ 'top/a.c': '', 'top/._a.c': '', '__MACOSX/x': '' }))).toEqual({ 'a.c': '' });
  });

  it('gives a folder or an archive within it as a source of its own', async () => {
    const outer = tarOf({ 'lib/a.c': 'a', 'b.tgz': tarOf({ 'b-1/b.c': 'b' }, '--gzip') });
    const stored = store.files.find('solver', await upload(outer))!;
    const part = async (path: string) =>
      contentsOf(store, 'solver', (await storeWithin(store.files, 'solver', stored, [path])).get(path)!);
    expect([await part('./lib/'), await part('b.tgz')]).toEqual([{ 'a.c': 'a' }, { 'b.c': 'b' }]);
    await expect(part('../lib')).rejects.toThrow('has no folder or file');
  });

  it('may hold 20,000 files', async () => {
    const data = await crafted(...Array.from({ length: 20_000 }, (_, index) => ({ name: `${index % 100}/${index}` })));
    const listing = execFileSync('tar', ['-tf', store.files.find('solver', await upload(data))!], { encoding: 'utf8' });
    expect(listing.match(/^\.\/\d+\/\d+$/gm)).toHaveLength(20_000);
  });
});

describe('a hostile archive', () => {
  const link = { name: 'out', type: 'symlink', linkname: '/srv' };

  it.each([
    [[{ name: '../a' }], 'lies outside'],
    [[{ name: '/srv/a' }], 'lies outside'],
    [[{ name: 'a', pax: { path: 'b/../../a' } }], 'lies outside'],
    [[{ name: 'a', type: 'link', linkname: '../b' }], 'lies outside'],
    [[{ name: 'a', type: 'link', linkname: 'b' }], 'not in it'],
    [[link, { name: 'out/deep/a' }], 'lies beyond "out"'],
    [[{ name: 'out/a' }, link], 'lies beyond "out"'],
    [[{ name: 'n'.repeat(256) }], 'no valid file name'],
    [[{ ...link, linkname: 'x'.repeat(5000) }], 'no valid target'],
  ])('is refused (%#)', async (headers, message) => {
    await expect(upload(await crafted(...headers))).rejects.toThrow(message);
  });

  it('loses its devices and set-uid bits', async () => {
    const plain = await upload(await crafted({ name: 'a', mode: 0o755 }));
    expect(await upload(await crafted({ name: 'a', mode: 0o6777, uid: 7 }, { name: 'b', type: 'block-device' }))).toBe(
      plain,
    );
  });

  it('is refused by what it declares, before that is unpacked', async () => {
    const huge = patched(await crafted({ name: 'a' }, { name: 'b' }), 124, '77777777777');
    const zip = made(folderWith({ a: '0'.repeat(100_000) }), 'zip -q a.zip a && cat a.zip');
    zip.writeUInt32LE(10, zip.indexOf('PK\x01\x02') + 24);
    const deep = Array.from({ length: 30 }, (_, index) => ({ name: `${index}/${'d/'.repeat(1900)}f` }));
    const links = Array.from({ length: 1100 }, (_, index) => ({ name: `${index}`, type: 'link', linkname: 'a' }));
    const linked = [tarOf({ a: Buffer.alloc(2 ** 23) }).subarray(0, 512 + 2 ** 23), await crafted(...links)];
    await expect(upload(Buffer.concat([tarOf({ first: 'xx' }).subarray(0, 1024), huge]))).rejects.toThrow(
      'limit of 8 GB',
    );
    await expect(upload(Buffer.concat(linked))).rejects.toThrow('limit of 8 GB');
    await expect(upload(zip)).rejects.toThrow('"a" is damaged');
    await expect(upload(await crafted(...deep))).rejects.toThrow('limit of 64 MB');
  });

  it.each(['gnu', 'pax'])('with a sparse file in the %s format is refused, not misread', async (format) => {
    const folder = folderWith({ holes: 'a' });
    truncateSync(join(folder, 'holes'), 2 ** 20);
    await expect(upload(made(folder, `tar -c --sparse --format=${format} holes`))).rejects.toThrow('--sparse');
  });

  it('with any bytes changed is stored or refused as bad input, and leaves no scratch file', async () => {
    const [tar, zip] = [archives[1]![1], archives.at(-1)![1]];
    const scratch = () => readdirSync(store.owner.folder);
    const before = scratch();
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(fc.constantFrom(tar, gzipSync(tar), zip), edits, async (whole, changes) => {
      const data = Buffer.from(whole);
      for (const [at, byte] of changes) data[whole === zip ? data.length - 1 - (at % 5000) : at % data.length] = byte;
      await (whole === tar ? upload(patched(data, changes[0]![0] % 257, String(changes[0]![1]))) : upload(data)).then(
        (digest) => expect(readFileSync(store.files.find('solver', digest)!).length % 512).toBe(0),
        (error) => expect(error instanceof InputError || error instanceof Refusal, error.stack).toBe(true),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
    expect(scratch()).toEqual(before);
  });

  it('is refused when empty', async () => {
    await expect(upload(Buffer.alloc(0))).rejects.toThrow('it is empty');
  });
});
