import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { type Run, runSchema } from '../../matrix/result.ts';
import { toolchainVolume } from '../../matrix/tasks/pins.ts';
import { cellEndpoints } from '../../services/contract/cell-endpoints.ts';
import type { Client } from '../../services/contract/client.ts';
import { docker, scratchImage, verdicts } from '../support/baked.ts';
import { bin, byTarget, cleanEnv, compatrix, eventually, projectWith, runMatrix, startServer } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

const files = { 'a.c': '#include <stdio.h>\nint main() { puts(TEXT); }\n', 'private-notes.txt': 'ours' };
const printing = (text: string) => ({
  uses: 'compiler',
  build: `$CC -g -DTEXT="\\"${text}\\"" a.c -o app`,
  artifacts: ['app'],
});
const targets = {
  good: { ...printing('$WORD'), env: { WORD: 'he$llo' }, tests: [{ name: 'greets', run: './app', expect: 'he$llo' }] },
  broken: { uses: 'compiler', build: "$CC '-DTEXT=(char*)missing()' -w a.c -o app" },
};
const spec = (more: object) => ({ name: 'again', matrix: { compiler: 'gcc-12', cmake: 'system' }, targets: more });

// The commands have a home of their own, so all that they know of a cell comes from the server.
let place: Awaited<ReturnType<typeof startServer>>['remote'];
let client: Client;
let run: Run;
let cells: ReturnType<typeof byTarget>;
beforeAll(async () => {
  ({ remote: place, client } = await startServer());
  const listing = {
    uses: 'compiler',
    setup: 'OWN=1; export SHARED=2',
    build: 'test $OWN; env > env.txt',
    artifacts: ['env.txt'],
  };
  run = await runMatrix(projectWith(spec({ ...targets, listing }), files), [], place);
  cells = byTarget(run);
});

describe('shell', () => {
  const shell = (target: string, args: string[], input?: string) =>
    compatrix(['shell', cells[target]!.id, ...args], { ...place, input });
  const containersOf = (pid?: number) =>
    docker(['ps', '--all', '--filter', 'label=compatrix=shell', '--format', '{{.Label "compatrix.owner"}}']).then(
      (owners) => owners.split('\n').filter((owner) => owner.endsWith(`/${pid}`)),
    );

  it('gives a command its input, keeps its streams apart, and exits with its code', async () => {
    const child = shell('good', ['--', 'sh', '-c', 'cat - private-notes.txt; echo oh >&2; exit 7'], 'in ');
    expect(await child).toMatchObject({ stdout: 'in ours', stderr: 'oh', exitCode: 7 });
    expect(await containersOf(child.pid)).toEqual([]);
  });

  it('has the variables that the build had', async () => {
    const output = join(folderWith(), 'env.txt');
    const [inside] = await Promise.all([
      shell('listing', ['--', 'step build && cat env.txt']),
      compatrix(['artifact', cells.listing!.id, 'env.txt', '-o', output], place),
    ]);
    const lasting = (text: string) =>
      text
        .trim()
        .split('\n')
        .filter((line) => !/^(SHLVL|OLDPWD|JOBS|OMP_THREAD_LIMIT|CMAKE_BUILD_PARALLEL_LEVEL)=/.test(line))
        .sort();
    const recorded = readFileSync(output, 'utf8');
    expect(createHash('sha256').update(recorded).digest('hex')).toBe(cells.listing!.artifacts[0]?.sha256);
    expect(lasting(inside.stdout)).toEqual(lasting(recorded));
  });

  it("repeats a failure, and enters a test with the build's output", async () => {
    const [broken, test, unknown] = await Promise.all([
      shell('broken', ['--', 'step build && echo went on']),
      shell('good', ['--test', 'greets', '--', 'step test; sha256sum app']),
      shell('good', ['--test', 'other']),
    ]);
    expect(broken).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining('undefined reference') });
    expect(test.stdout).toBe(`he$llo\n${cells.good!.artifacts[0]?.sha256}  app`);
    expect(unknown).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('It has greets') });
  });

  it('has a terminal of the right size, where Ctrl-C ends only the program in front', async () => {
    const line = `stty rows 31 cols 97; "${process.execPath}" "${bin}" shell ${cells.good!.id}`;
    const child = execa('script', ['-qec', line, '/dev/null'], {
      env: cleanEnv(place),
      reject: false,
      timeout: 120_000,
    });
    let screen = '';
    child.stdout.on('data', (data) => (screen += data));
    const type = async (shown: string, keys: string) => {
      await eventually(() => expect(screen).toContain(shown));
      child.stdin.write(keys);
    };
    await type('[cell]', "sh -c 'stty size; exec sleep 600'\n");
    await type('31 97', '\x03');
    await type('^C', 'exit $?\n');
    expect((await child).exitCode).toBe(130);
  });

  it('leaves no container when it is killed', async () => {
    const child = shell('good', ['--', 'echo in; sleep 600']);
    await new Promise((resolve) => child.stdout.once('data', resolve));
    expect(await containersOf(child.pid)).toHaveLength(1);
    child.kill('SIGKILL');
    await eventually(async () => expect(await containersOf(child.pid)).toEqual([]));
  });
});

describe('a baked image', () => {
  const tag = scratchImage();
  beforeAll(async () => {
    expect(await compatrix(['image', cells.good!.id, '--tag', tag], place)).toMatchObject({ exitCode: 0, stdout: tag });
  });

  it('gives the verdicts and hashes of the mounted toolchains, for a passing and a failing cell', async () => {
    // No compiler is mounted, and WORD too must come from the image.
    const alone = {
      good: { ...targets.good, uses: undefined, env: undefined },
      broken: { build: targets.broken.build },
    };
    const project = projectWith({ name: 'baked', matrix: { base: tag, cmake: 'system' }, targets: alone }, files);
    const baked = await runMatrix(project);
    expect(baked.cells).toMatchObject([{ status: 'passed' }, { status: 'failed', stage: 'link' }]);
    expect(baked.cells[0]?.toolchains?.compiler).toBeUndefined();
    expect(verdicts(baked)).toEqual(verdicts(run).slice(0, 2));
  });

  it("holds no source, token, site CA or record of the site's mirror", async () => {
    const names = ['private-notes.txt', 'site-ca.crt', 'site.sh', 'conda-meta', 'ca-certificates.crt', 'gfortran'];
    const search = names.flatMap((name) => ['-name', name, '-printf', '%f\n', '-o']).slice(0, -1);
    const found = await docker([
      'run',
      '--rm',
      '--network=none',
      '--user=0',
      tag,
      'find',
      '/',
      '-xdev',
      '(',
      ...search,
      ')',
    ]);
    expect([...new Set(found.split('\n'))]).toEqual(['gfortran']);
    expect(await docker(['inspect', tag])).not.toContain(place.env.COMPATRIX_TOKEN);
  });
});

describe('verify', () => {
  it('passes a steady build, and says where and why others differ', async () => {
    const unsteady = {
      random: printing('$(head -c 12 /dev/urandom | base64)'),
      stamped: printing('$(date) on $HOSTNAME'),
      parallel: printing('jobs: $JOBS'),
    };
    const cwd = projectWith(spec({ good: targets.good, ...unsteady }), files);
    const { stdout, exitCode } = await compatrix(['verify', '--format', 'json'], { ...place, cwd });
    const { good, random, stamped, parallel } = byTarget(runSchema.parse(JSON.parse(stdout)));
    expect(exitCode).toBe(1);
    expect(good).toMatchObject({ status: 'passed', reproducible: true, artifacts: cells.good!.artifacts });
    const differing = (reason: RegExp) => ({
      reproducible: false,
      reproduction: {
        differences: [
          { path: 'app', sections: expect.arrayContaining(['.rodata']), reason: expect.stringMatching(reason) },
        ],
      },
    });
    expect(random).toMatchObject(differing(/random bytes/));
    expect(stamped).toMatchObject(differing(/host's name.*time of the build/));
    expect(parallel).toMatchObject(differing(/number of jobs/));
  });
});

describe('a lock', () => {
  const lockIn = (folder: string) => readFileSync(join(folder, 'compatrix.lock'), 'utf8');
  let text: string;
  beforeAll(async () => {
    const cwd = projectWith(spec(targets), files);
    await compatrix(['lock'], { ...place, cwd });
    text = lockIn(cwd);
  });

  it('names no address, and is named when stale, then extended without moving a pin', async () => {
    expect(text).not.toContain('://');
    const moved = text.replace(/#[0-9a-f]{64}/, `#${'0'.repeat(64)}`);
    const wider = { ...spec(targets), matrix: { compiler: 'gcc-12', cmake: '3' } };
    const cwd = projectWith(wider, { ...files, 'compatrix.lock': moved });
    expect(await compatrix(['run'], { ...place, cwd })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('stale: cmake 3 is not in it'),
    });
    await compatrix(['lock'], { ...place, cwd });
    expect(lockIn(cwd).split('\n')).toEqual(
      expect.arrayContaining([...moved.split('\n'), expect.stringContaining('/cmake-3')]),
    );
    await compatrix(['lock', '--update'], { ...place, cwd });
    expect(lockIn(cwd)).not.toContain('0'.repeat(64));
  });

  it("gives an error, and no verdict, when a package's bits are not the locked ones", async () => {
    const small = /^ +- .*\/_openmp_mutex-.*#/m.exec(text)![0];
    const spoiled = text.replace(/(?<=^ {2}compiler .*\n.*\n)( +- \S+#\w{64}\n)+/m, `${small}${'0'.repeat(64)}\n`);
    const cwd = writeFiles(projectWith(spec({ good: targets.good }), files), { 'compatrix.lock': spoiled });
    const refused = await runMatrix(cwd, [], place);
    const { build } = await client.call(cellEndpoints.cellInputs, { params: { id: refused.cells[0]!.id } });
    const volume = toolchainVolume(build.environment.toolchains.find(({ axis }) => axis === 'compiler')!);
    // Another test's worker may be measuring it.
    await eventually(() => docker(['volume', 'rm', volume]));
    expect(refused).toMatchObject({
      exitCode: 3,
      cells: [{ status: 'error', reason: expect.stringMatching(/sha256/i) }],
    });
  });
});
