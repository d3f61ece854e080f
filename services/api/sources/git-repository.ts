import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { InputError } from '../../../matrix/input-error.ts';
import { theLimit } from '../../../matrix/limits.ts';
import { gitEnvironment } from '../../contract/git-environment.ts';
import { writeHashed } from '../../contract/hashed-file.ts';
import { SetupError } from '../../contract/setup-error.ts';
import { atMost } from './archive.ts';
import { authorizationFor } from './credentials.ts';
import { withRelay } from './git-relay.ts';
import type { Access } from './web.ts';

/** An archive is to hold what a checkout would, whatever this host's settings are. */
const SETTINGS = ['core.autocrlf=false', 'core.eol=lf', 'core.attributesFile=/dev/null', 'maintenance.auto=false'];
const STALL_LIMIT = { GIT_HTTP_LOW_SPEED_LIMIT: '1', GIT_HTTP_LOW_SPEED_TIME: '300' };
const ATTRIBUTES = '* -export-ignore -export-subst -filter\n';

type GitProcess = ResultPromise<{ reject: false; stdin: 'ignore' }>;
type Git = (...args: string[]) => GitProcess;

/** A bare scratch repository and its one remote. Nothing is checked out, so nothing of the remote's runs. */
export class GitRepository {
  private constructor(
    private readonly git: Git,
    private readonly remote: string,
  ) {}

  /** An admin's repository that has no credential here is reached as by `git clone`: with ssh keys and helpers. */
  static async with<T>(
    address: string,
    { access, folder: parent }: { access: Access; folder: string },
    use: (repository: GitRepository) => Promise<T>,
  ): Promise<T> {
    const folder = await mkdtemp(join(parent, 'git-'));
    const open = async (remote: string, env: NodeJS.ProcessEnv): Promise<T> => {
      const repository = new GitRepository((...args) => startGit(folder, args, env, access.signal), remote);
      await repository.run('init', '--bare', '--quiet', '--template=');
      await mkdir(join(folder, 'info'));
      await writeFile(join(folder, 'info/attributes'), ATTRIBUTES);
      return use(repository);
    };
    const url = URL.parse(address);
    if (!access.guard && !(url && authorizationFor(access.credentials, url))) return open(address, gitEnvironment());
    const sealed = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_ALLOW_PROTOCOL: 'http' };
    return withRelay(new URL(address), access, (relay) => open(relay, sealed));
  }

  /** The commit that the remote has under a name. As in `git clone --branch`, a branch wins over a tag. */
  async resolve(ref: string): Promise<string | undefined> {
    const names = [`${ref}^{}`, ref, `refs/heads/${ref}`, `refs/tags/${ref}^{}`, `refs/tags/${ref}`];
    const listing = await this.run('ls-remote', '--', this.remote, ...names);
    const commits = new Map(listing.split('\n').map((line) => line.split('\t').reverse() as [string, string]));
    return names.map((name) => commits.get(name)).find(Boolean);
  }

  /** Gives the whole name of a commit. History is fetched only for a short name, or if the server insists. */
  async fetch(commit: string): Promise<string> {
    const fetch = ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules'];
    const { failed } = await this.git(...fetch, '--depth=1', '--', this.remote, commit);
    if (failed) await this.run(...fetch, '--', this.remote, 'refs/heads/*:refs/heads/*', 'refs/tags/*:refs/tags/*');
    const found = await this.git('rev-parse', '--verify', '--quiet', `${commit}^{commit}`);
    if (found.failed) throw new InputError(`The repository has no commit ${commit}.`);
    return found.stdout.trim();
  }

  /** Gives the size of the tar, which may be up to `room`. */
  async archive(commit: string, path: string, room: number): Promise<number> {
    const child = this.git('archive', '--format=tar', '--prefix=source/', commit);
    const message = `The commit holds more than ${theLimit('unpackedBytes')}.`;
    try {
      const { size } = await writeHashed(path, atMost(child.stdout, room, message));
      this.outputOf(await child);
      return size;
    } finally {
      child.kill();
    }
  }

  /** Those that `git submodule update` would check out. */
  async submodules(commit: string): Promise<{ path: string; url: string; commit: string }[]> {
    if (!(await this.run('ls-tree', commit, '--', '.gitmodules'))) return [];
    const listing = await this.run('config', '--no-includes', '--null', '--list', `--blob=${commit}:.gitmodules`);
    const settings = new Map(listing.split('\0').map((entry) => entry.split('\n') as [string, string]));
    const tree = await this.run('ls-tree', '-r', '-d', '-z', commit);
    const links = new Map([...tree.matchAll(/(?<=^|\0)160000 commit (\w+)\t([^\0]+)/g)].map(([, id, at]) => [at, id]));
    return [...settings].flatMap(([key, path]) => {
      const section = /^(submodule\..+)\.path$/.exec(key)?.[1];
      const [url, linked] = [settings.get(`${section}.url`), links.get(path)];
      return url && linked && settings.get(`${section}.update`) !== 'none' ? [{ path, url, commit: linked }] : [];
    });
  }

  private async run(...args: string[]): Promise<string> {
    return this.outputOf(await this.git(...args));
  }

  private outputOf({ code, failed, stdout, stderr }: Awaited<ReturnType<Git>>): string {
    if (code === 'ENOENT') throw new SetupError('The server needs the program git, and it is not on PATH.');
    if (!failed) return stdout;
    // The host's own settings may have put a credential into the address.
    const words = stderr.replaceAll(this.remote, 'the repository').replace(/\/\/[^\s/]*@/g, '//');
    throw new Error(`git says: ${words.trim().slice(0, 1000) || 'nothing, and was stopped'}`);
  }
}

function startGit(folder: string, args: string[], env: NodeJS.ProcessEnv, cancelSignal: AbortSignal): GitProcess {
  const child = execa('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), '--git-dir=.', ...args], {
    cwd: folder,
    env: { ...STALL_LIMIT, ...env, GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' },
    extendEnv: false,
    stdin: 'ignore',
    buffer: { stdout: args[0] !== 'archive' },
    reject: false,
    cancelSignal,
  });
  // A helper that waits on the network outlives a stopped git, and would hold its pipes open.
  child.once('exit', () => cancelSignal.aborted && [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()));
  return child;
}
