import { randomUUID } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import type { Run } from '../../matrix/result.ts';
import { byTarget, compatrix, projectWith, runMatrix } from '../support/cli.ts';
import { atEnd, folderWith } from '../support/folders.ts';

const docker = async (...args: string[]) => (await execa('docker', args)).stdout;
const image = `compatrix-test/foreign:${randomUUID()}`;
const axis = `solver-${randomUUID().slice(0, 8)}`;

const tree = folderWith({
  '3.1/bin/solver': '#!/bin/sh\necho "solver 3.1.4, licence $SOLVER_LICENCE"\n',
  'init.sh': 'module() { PATH=$MODULE_ROOT/${2#*/}/bin:$PATH; }\n',
});
chmodSync(tree, 0o755);
chmodSync(join(tree, '3.1/bin/solver'), 0o755);

const probes = { [axis]: 'solver' };
const built = { axis, provider: 'script', script: 'build.sh', paths: { PATH: ['{prefix}/bin'] }, probes };
const site = folderWith({
  'build.sh': `mkdir "$PREFIX/bin"; printf '#!/bin/sh\\necho solver %s\\n' "\${VERSION/9/2}.7" >"$PREFIX/bin/solver"; chmod +x "$PREFIX/bin/solver"`,
  'broken.sh': 'echo the vendor tarball is gone; false',
  'site.yaml': stringify({
    axes: { [axis]: { description: 'A solver of the site' } },
    toolchains: [
      { ...built, name: 'built', versions: ['1.0', '9.0'] },
      { ...built, name: 'broken', script: 'broken.sh' },
      { axis, name: 'system', provider: 'system', probes },
      {
        axis,
        name: 'module',
        versions: ['3.1'],
        provider: 'host',
        folder: tree,
        env: { MODULE_ROOT: '{prefix}', SOLVER_LICENCE: 'site' },
        setup: '. {prefix}/init.sh; module load solver/{version}',
        probes,
      },
    ],
  }),
});
const place = { env: { COMPATRIX_CATALOG: site } };

/** An image as a vendor makes it: with a program on its own PATH, variables, a user, and an entry point that never ends. */
async function makeForeignImage(from: string) {
  const install = `mkdir -p /vendor/bin; printf '#!/bin/sh\\necho solver 5.2.1 $VENDOR_MODE\\n' >/vendor/bin/solver; chmod +x /vendor/bin/solver`;
  const container = await docker('create', '--network', 'none', from, 'sh', '-c', install);
  await docker('start', '--attach', container);
  const changes = [
    'ENV PATH=/vendor/bin:/usr/bin:/bin VENDOR_MODE=fast',
    'ENTRYPOINT ["sleep", "infinity"]',
    'USER 1234',
  ];
  await docker('commit', ...changes.flatMap((change) => ['--change', change]), container, image);
  await docker('rm', container);
}

describe("a site's catalog", () => {
  let cells: Record<string, Run['cells'][number]>;

  beforeAll(async () => {
    const bases = ['debian:bookworm-slim', 'compatrix/debian:bookworm'].map((name) => `--filter=reference=${name}`);
    await makeForeignImage((await docker('images', '--quiet', ...bases)).split('\n')[0]!);
    atEnd(async () => {
      const [{ RepoTags: names }] = JSON.parse(await docker('inspect', image));
      await docker('rmi', ...names);
      const volumes = await docker('volume', 'ls', '--quiet', '--filter', `name=compatrix-${axis}-`);
      await execa('docker', ['volume', 'rm', ...volumes.split('\n')], { reject: false });
    });
    const target = (label: string, text: string, more = {}) => ({
      matrix: { [axis]: label, cmake: 'system', ...more },
      build: 'solver >built',
      tests: [{ run: 'cmp built <(solver) && solver', expect: text }],
    });
    const targets = {
      script: target('built-1.0', 'solver 1.0.7'),
      host: target('module-3.1', 'licence site'),
      readOnly: { ...target('module-3.1', 'solver'), build: `touch ${tree}/3.1/written` },
      system: target('system-5.2', '5.2.1 fast', { base: image }),
      lying: target('built-9.0', 'solver'),
      lyingSystem: target('system-6', 'solver', { base: image }),
      absent: target('system', 'solver'),
      broken: target('broken', 'solver'),
    };
    cells = byTarget(await runMatrix(projectWith({ name: 'providers', targets }), [], place));
  });

  it('builds a toolchain with a script', () => {
    expect(cells.script).toMatchObject({ status: 'passed', versions: { [axis]: '1.0.7' } });
  });

  it("loads a module from the host's tree, which is read-only", () => {
    expect(cells.host).toMatchObject({ status: 'passed', versions: { [axis]: '3.1.4' } });
    expect(cells.readOnly).toMatchObject({ status: 'failed', evidence: expect.stringContaining('Read-only') });
  });

  it("uses a foreign image's programs and variables, and not its entry point", () => {
    expect(cells.system).toMatchObject({ status: 'passed', versions: { [axis]: '5.2.1' } });
  });

  it.each([
    ['a label that lies', 'lying', 'holds version 2.0.7'],
    ['a label that lies about the base', 'lyingSystem', 'holds version 5.2.1'],
    ['a base that lacks the toolchain', 'absent', 'command not found'],
    ['a script that fails', 'broken', 'the vendor tarball is gone'],
  ])('gives error, not failed, for %s', (_, target, text) => {
    expect(cells[target]!.status).toBe('error');
    expect(JSON.stringify(cells[target])).toContain(text);
  });

  it('is listed, and checked', async () => {
    expect((await compatrix(['toolchains'], place)).stdout).toMatch(/A solver of the site[^]*module-3\.1 +\[host\]/);
    const checked = await compatrix(['toolchains', '--check', `${axis}=built-1.0,built-9.0`, '-f', 'json'], place);
    expect(JSON.parse(checked.stdout).cells.map(({ status }) => status)).toEqual(['passed', 'error']);
    expect(checked.exitCode).toBe(3);
  });
});

it("keeps a toolchain's own dependencies out of a build's sight", async () => {
  const build = String.raw`
    for header in zstd.h hwloc.h openssl/ssl.h; do if mpicc -E -x c - <<<"#include <$header>" >/dev/null; then exit 1; fi; done
    for library in zstd hwloc xml2; do if mpicc -x c - -l$library <<<'int main(void) { return 0; }'; then exit 1; fi; done
    if command -v openssl lstopo patchelf | grep /opt/ || ldd /usr/bin/apt-get | grep '/opt/.*lib\(z\|lzma\|systemd\)'; then exit 1; fi
    mpicc -x c - -o program <<<$'#include <mpi.h>\nint main(void) { return MPI_Init(0, 0) || MPI_Finalize(); }'`;
  const spec = { name: 'hidden', matrix: { mpi: 'mpich-4.3' }, targets: { t: { build, tests: ['./program'] } } };
  expect((await runMatrix(projectWith(spec))).cells).toMatchObject([{ status: 'passed' }]);
});

it('gives error for a wrapper that calls another compiler than the label says', async () => {
  const other = { 'other/gcc': '#!/bin/sh\n[ "$1" = -E ] && exec $CC "$@"\necho "gcc (Other) 9.1.0"\n' };
  const target = (uses: string, setup: string) => ({ uses, setup: `chmod +x other/gcc; ${setup}`, build: 'true' });
  const spec = {
    name: 'wrappers',
    matrix: { cmake: 'system', mpi: 'mpich-4.3', cuda: '12.6' },
    targets: {
      mpi: target('mpi', 'export MPICH_CC=$PWD/other/gcc'),
      cuda: target('cuda', 'PATH=$PWD/other:$PATH'),
    },
  };
  const reason = expect.stringMatching(/\(Other\) 9\.1\.0\s+but .* is .* 12\./);
  expect((await runMatrix(projectWith(spec, other))).cells).toMatchObject(Array(2).fill({ status: 'error', reason }));
});
