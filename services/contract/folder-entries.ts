import { execFile } from 'node:child_process';
import { createReadStream, existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import ignore, { type Ignore } from 'ignore';
import { InputError } from '../../matrix/input-error.ts';
import { limits, theLimit } from '../../matrix/limits.ts';
import { remember } from '../../matrix/memoize.ts';
import { gitEnvironment } from './git-environment.ts';
import { type Chunks, SMALL_FILE_BYTES, type SourceEntry } from './source-tar.ts';

/** The files of a folder that `.gitignore` lets through, committed or not. `leaveOut` holds absolute paths. */
export async function folderEntries(root: string, leaveOut: string[] = []): Promise<SourceEntry[]> {
  const entries: SourceEntry[] = [];
  let bytes = 0;
  for await (const file of filesOf(root)) {
    if (leaveOut.some((path) => file === path || file.startsWith(`${path}/`))) continue;
    const entry = entryOf(file, relative(root, file));
    if (entry) entries.push(entry);
    if (entry?.type === 'file') bytes += entry.size;
    const passed =
      entries.length > limits.files
        ? `${theLimit('files')} files`
        : bytes > limits.uploadBytes && theLimit('uploadBytes');
    if (passed) throw new InputError(`${root} holds more than ${passed}. List what is not source in .gitignore.`);
  }
  return entries;
}

function entryOf(file: string, path: string): SourceEntry | undefined {
  const facts = lstatSync(file, { throwIfNoEntry: false });
  if (!facts && path.includes('\uFFFD'))
    throw new InputError(`The name ${file} is not UTF-8. Rename it, or list it in .gitignore.`);
  if (facts?.isSymbolicLink()) return { path, type: 'symlink', target: readlinkSync(file) };
  if (facts?.isDirectory()) return { path, type: 'directory' };
  if (!facts?.isFile()) return undefined;
  const { size, mode } = facts;
  const read = (): Chunks => (size > SMALL_FILE_BYTES ? createReadStream(file) : [readFileSync(file)]);
  return { path, type: 'file', executable: (mode & 0o100) > 0, size, read };
}

/** In a repository git knows best: it also has the parents' rules, the user's own, and files added in spite of them. */
async function* filesOf(folder: string): AsyncGenerator<string> {
  const args = '-c safe.directory=* -c core.fsmonitor=false ls-files -z --cached --others --exclude-standard';
  const options = { cwd: folder, env: gitEnvironment(), maxBuffer: 2 ** 28 };
  const { stdout } = await promisify(execFile)('git', args.split(' '), options).catch(() => ({ stdout: '' }));
  const names = new Set(stdout.split('\0').filter((name) => name !== '' && name !== './'));
  if (names.size === 0) yield* walk(folder, []);
  // Git still lists what was in a folder that has since become a file or a link.
  const folders = new Map([['.', true]]);
  const isFolder = (name: string): boolean =>
    remember(folders, name, () => isFolder(dirname(name)) && !isFileOrLink(join(folder, name)));
  for (const name of names) {
    if (!isFolder(dirname(name))) continue;
    const path = join(folder, name.replace(/\/$/, ''));
    yield path;
    // A submodule, or another repository within this one.
    if (existsSync(`${path}/`) && !isFileOrLink(path)) yield* filesOf(path);
  }
}

function isFileOrLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false;
}

async function* walk(folder: string, outer: { base: string; rules: Ignore }[]): AsyncGenerator<string> {
  const file = join(folder, '.gitignore');
  const levels = existsSync(file)
    ? [{ base: folder, rules: ignore({ ignorecase: false }).add(readFileSync(file, 'utf8')) }, ...outer]
    : outer;
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const verdicts = levels.map(({ base, rules }) =>
      rules.test(relative(base, path) + (entry.isDirectory() ? '/' : '')),
    );
    if (entry.name === '.git' || verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored) continue;
    yield path;
    if (entry.isDirectory()) yield* existsSync(join(path, '.git')) ? filesOf(path) : walk(path, levels);
  }
}
