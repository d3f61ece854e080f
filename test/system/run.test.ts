import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import {
  bareSpec,
  byTarget,
  compatrix,
  defaultHome,
  eventually,
  projectWith,
  runMatrix,
  startServer,
} from '../support/cli.ts';
import { followSession } from '../support/docs.ts';
import { containersOf, docker, runningContainer } from '../support/engine.ts';
import { checkout, folderWith, writeFiles } from '../support/folders.ts';

describe('the demo', () => {
  it('shows real passes, builds that cannot run here and refusals, and is then reused and kept', async () => {
    const demo = join(checkout, 'examples/demo');
    const noGpu = { env: { COMPATRIX_GPUS: 'none' } };
    const run = await runMatrix(demo, ['--allow-unrun'], noGpu);
    expect(run).toMatchObject({ exitCode: 0, counts: { passed: 4, built: 8, failed: 4 } });
    for (const { axes, versions, status, tests, ...cell } of run.cells.filter(({ target }) => target === 'heat')) {
      expect(versions).toMatchObject({
        cuda: expect.stringMatching(`^${axes.cuda}\\.`),
        compiler: expect.stringMatching(`^${axes.compiler!.slice(4)}\\.`),
      });
      if (axes.compiler === 'gcc-14' && axes.cuda !== '13.0')
        expect(cell).toMatchObject({ stage: 'compile', cause: 'cuda-host-compiler-unsupported', known: true });
      else expect([status, ...tests.map((test) => test.status)]).toEqual(['built', 'passed', 'not-run']);
    }

    const again = await runMatrix(demo, [], noGpu);
    expect([again.exitCode, again.cells.every(({ reused }) => reused)]).toEqual([3, true]);
    expect(JSON.parse((await compatrix(['table', run.id, '--format', 'json'])).stdout)).toEqual(run);
    const refused = run.cells.find(({ status }) => status === 'failed')!;
    expect((await compatrix(['logs', refused.id])).stdout.split('\n')[refused.line! - 1]).toContain(
      'unsupported GNU version',
    );
  }, 400_000);
});

describe('the curl session in the docs', () => {
  it('uploads, submits and awaits the demo', async () => {
    // In the home of the run above, so that this is about HTTP and builds nothing anew.
    const server = await startServer([], { home: defaultHome, env: { COMPATRIX_GPUS: 'none' } });
    const cwd = join(checkout, 'examples/demo');
    const { stdout } = await followSession('docs/api.md', 'api()', { ...server.remote, cwd });
    expect(stdout).toMatch(/^"exitCode":0\n[^]*4 known failures, 8 built, 4 passed/);
    server.child.kill();
    expect((await server.child).exitCode).toBe(0);
  }, 400_000);
});

describe("the README's session", () => {
  it("takes a newcomer's project from init to a shell", async () => {
    const cwd = join(folderWith(), 'saxpy');
    cpSync(join(checkout, 'examples/demo/saxpy'), cwd, { recursive: true });
    const { stdout } = await followSession('README.md', 'compatrix init', { cwd });
    expect(stdout).toMatch(/^4 built$[^]*^3 +saxpy compiler=gcc-14 opencl=pocl-7 +built$[^]*^==> configure/m);
  });
});

describe('a cell', () => {
  it('sees uncommitted work and no ignored file, and its tests see a fresh copy of what the build left', async () => {
    const build =
      'test -f uncommitted; test ! -e secret; rm gone; mv old new; echo made >made; ln -s made link; echo x >>changed';
    const check =
      'test ! -e gone; test ! -e old; test -f new/inner; test -L link; grep made link; grep x changed; test ! -e dirty; touch dirty';
    const targets = {
      moved: {
        build: 'mv old real; ln -s real old; mkdir ~/bin /tmp/build; touch ~/bin/a /tmp/build/b locked; chmod 0 locked',
        tests: ['test -L old; ls old/inner ~/bin/a /tmp/build/b locked'],
      },
      all: { build, tests: [check, `${check} # again`] },
      narrowed: {
        build: 'mkdir a b; touch a/1 b/2 c.txt; echo 1 >program',
        keep: ['a/', '*.txt'],
        artifacts: 'program',
        tests: ['ls a/1 c.txt program; test ! -e b'],
      },
    };
    const folder = writeFiles(join(folderWith(), 'mé sources'), {
      'compatrix.yaml': JSON.stringify(bareSpec(targets)),
      '.gitignore': 'secret',
      secret: '',
      gone: '',
      changed: '',
      'old/inner': '',
    });
    await execa('git', ['init', '-q'], { cwd: folder });
    writeFiles(folder, { uncommitted: '' });
    expect((await runMatrix(folder)).cells).toMatchObject(Array(3).fill({ status: 'passed' }));
  });

  it("is deterministic, unprivileged and cut off, and gets none of the host's settings", async () => {
    const build = [
      'test "$(id -u) $(pwd) $(umask) $TZ $(hostname) $(stat -c %Y a)" = "65534 /tmp/src 0022 UTC cell $SOURCE_DATE_EPOCH"',
      'grep -E "CapBnd:\\s+0+$" /proc/self/status; grep -E "NoNewPrivs:\\s+1" /proc/self/status',
      'test "$(cat /sys/class/net/*/operstate | grep -cv down)" = 1',
      'for name in localhost cell; do [[ $(getent -A ahostsv4 $name) == 127.0.0.1* ]]; done',
      '(: </dev/tcp/localhost/1) 2>said || grep -q refused said',
      'test -z "${HTTPS_PROXY-}${COMPATRIX_HOME-}"; test ! -e /tmp/compatrix/site.sh; test ! -e /tmp/compatrix/site-ca.crt',
      `test "$ODD" = '$(a) "b" \`c\`'; test "$FROM_SETUP" = yes`,
    ];
    const folder = projectWith(
      bareSpec({ a: { build, env: { ODD: '$(a) "b" `c`' }, setup: 'export FROM_SETUP=yes' } }),
      { a: '' },
    );
    expect((await runMatrix(folder, [], { env: { HTTPS_PROXY: 'http://127.0.0.1:1' } })).cells[0]).toMatchObject({
      status: 'built',
    });
  });

  it('fails without its artifact or its expected text, whatever the exit code', async () => {
    const cells = byTarget(
      await runMatrix(
        projectWith(
          bareSpec({
            artifact: { build: 'true', artifacts: 'app' },
            text: { tests: [{ run: 'true # PASSED', expect: 'PASSED' }] },
            list: { build: ['false && true', 'true'] },
            report: {
              tests: [
                {
                  run: `echo '<testsuite><testcase name="a"/></testsuite>' >1.xml; echo '<testsuite><testcase' >2.xml`,
                  junit: '*.xml',
                },
              ],
            },
            pipe: { build: 'false | cat' },
            setup: { setup: 'module load nothing', build: 'true' },
          }),
        ),
      ),
    );
    expect(cells).toMatchObject({
      artifact: { status: 'failed', cause: 'artifact-missing' },
      text: { status: 'failed', stage: 'run', cause: 'expected-text-missing' },
      list: { status: 'failed' },
      report: { status: 'failed', cause: 'test-cases-failed' },
      pipe: { status: 'failed' },
      setup: { status: 'failed', stage: 'configure' },
    });
  });
});

describe('an unfinished run', () => {
  const endless = () => projectWith(bareSpec({ a: { build: 'echo started; sleep 1000' } }));

  it('has its container under limits, and Ctrl-C leaves none behind', async () => {
    const child = compatrix(['run', '--format', 'json'], { cwd: endless() });
    const { HostConfig } = await docker.getContainer((await runningContainer(child, 'build')).Id).inspect();
    expect(HostConfig).toMatchObject({ NetworkMode: 'none', CapDrop: ['ALL'], PidsLimit: 4096, Binds: null });
    expect(HostConfig.Memory).toBeGreaterThan(0);
    child.kill('SIGINT');
    const { exitCode, stdout } = await child;
    expect([exitCode, JSON.parse(stdout).status]).toEqual([3, 'cancelled']);
    expect(await containersOf(child)).toEqual([]);
  });

  it('can be read and cancelled from another terminal', async () => {
    const cwd = endless();
    const child = compatrix(['run'], { cwd });
    await runningContainer(child, 'build');
    await eventually(async () => expect((await compatrix(['logs', '1'], { cwd })).stdout).toMatch(/^started$/m));
    expect((await compatrix(['cancel'], { cwd })).stdout).toContain('is cancelled');
    expect((await child).exitCode).toBe(3);
  });
});

describe('a command that cannot start', () => {
  it('exits 2 for bad input, before anything runs', async () => {
    const cwd = projectWith('name: x\nmatrix:\n  cuda: [12.66]\ntargets: {a: {build: make}}');
    const home = folderWith();
    expect(await compatrix(['run'], { cwd, home })).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringMatching(/^compatrix.yaml:3: .*"12.6"\?/),
    });
    expect(JSON.parse((await compatrix(['runs', '-f', 'json'], { home })).stdout).runs).toEqual([]);
    expect(await compatrix(['run', '--no-such-flag'], { cwd })).toMatchObject({ exitCode: 2 });
  });

  it('says what it tried when the engine or Redis is missing', async () => {
    const absent = join(folderWith(), 'absent.sock');
    expect(existsSync(absent)).toBe(false);
    const noEngine = await compatrix(['run'], {
      cwd: projectWith(bareSpec({ a: { build: 'true' } })),
      env: { DOCKER_HOST: `unix://${absent}` },
    });
    expect(noEngine).toMatchObject({ exitCode: 3, stderr: expect.stringMatching(/absent.sock[^]*Start Docker/) });
    const noRedis = await compatrix(['serve', '--port', '0'], { env: { COMPATRIX_REDIS_URL: absent } });
    expect(noRedis).toMatchObject({
      exitCode: 3,
      stderr: expect.stringMatching(/Redis at .*absent.sock does not answer/),
    });
  });
});
