import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { compatrix, eventually, projectWith, runMatrix } from '../support/cli.ts';
import { containersOf, docker, runningContainer } from '../support/engine.ts';
import { atEnd, folderWith } from '../support/folders.ts';
import { kill } from '../support/service.ts';
import { numbers } from '../support/specs.ts';

async function removeVolumes(axis: string) {
  const { Volumes } = await docker.listVolumes({ filters: { name: [axis] } });
  await Promise.all(Volumes.map(({ Name }) => docker.getVolume(Name).remove()));
  return Volumes.length;
}

/** A toolchain that no engine has yet, whose install is slow and leaves a different stamp each time. */
function slowToolchain() {
  const axis = `tool${randomUUID().slice(0, 8)}`;
  const catalog = {
    axes: { [axis]: { description: 'Slow' } },
    toolchains: [{ axis, versions: '1', provider: 'script', script: 'slow.sh', env: { TOOL: '{prefix}' } }],
  };
  const folder = folderWith({
    'site.yaml': stringify(catalog),
    'slow.sh': 'test ! -e "$PREFIX/stamp"; date +%N >"$PREFIX/stamp"; sleep 2; touch "$PREFIX/last"',
  });
  const cwd = projectWith({
    name: 'installs',
    matrix: { cmake: 'system', [axis]: '1', 'env.N': numbers(3) },
    targets: { a: { build: 'test -e $TOOL/last; cp $TOOL/stamp .', artifacts: 'stamp' } },
  });
  const env = { COMPATRIX_CATALOG: join(folder, 'site.yaml') };
  const remove = () => removeVolumes(axis);
  atEnd(() => eventually(remove));
  const stamps = async (home?: string) => {
    const { cells } = await runMatrix(cwd, ['--no-cache'], { home, env });
    expect(cells.map(({ status }) => status)).toEqual(['built', 'built', 'built']);
    return cells.map(({ artifacts }) => artifacts[0]?.sha256);
  };
  return { axis, cwd, env, remove, stamps };
}

describe('a toolchain', () => {
  it('is installed once however many cells and homes ask, and again when its volume is removed', async () => {
    const { stamps, remove } = slowToolchain();
    const first = (await Promise.all([stamps(), stamps(folderWith())])).flat();
    expect(new Set(first).size).toBe(1);
    expect(await eventually(remove)).toBe(1);
    expect(await stamps()).not.toContain(first[0]);
  });

  it('gets the same files of a shared package as the one that unpacked it', async () => {
    const axis = `zone${randomUUID().slice(0, 8)}`;
    const entry = { axis, provider: 'conda', conda: 'tzdata', shared: 'tz*', omit: 'share/zoneinfo/right' };
    const toolchains = [{ ...entry, versions: ['1', '2'], script: 'version.sh' }];
    const site = folderWith({
      'site.yaml': stringify({ axes: { [axis]: { description: 'Zones' } }, toolchains }),
      'version.sh': 'echo "$VERSION" >"$PREFIX/version"',
    });
    atEnd(() => eventually(() => removeVolumes(axis)));
    const build = `cd /opt/compatrix/${axis}; test -f share/zoneinfo/UTC -a ! -e share/zoneinfo/right
      find share conda-meta/*.json ! -type d -printf '%p %m %s %Ts %l\\n' | sort >/tmp/src/files`;
    const cwd = projectWith({
      name: 'shared',
      matrix: { cmake: 'system', [axis]: ['1', '2'] },
      targets: { a: { build, artifacts: 'files' } },
    });
    const { cells } = await runMatrix(cwd, [], { env: { COMPATRIX_CATALOG: join(site, 'site.yaml') } });
    expect(cells).toMatchObject(Array(2).fill({ status: 'built', artifacts: cells[0]!.artifacts }));
  });

  it('is never used half-installed', async () => {
    const { axis, cwd, env, stamps } = slowToolchain();
    const child = compatrix(['run'], { cwd, env, home: folderWith() });
    await runningContainer(child, `Installing ${axis} 1`);
    await kill({ child });
    await eventually(async () => expect(await containersOf(child, `Installing ${axis} 1`)).toEqual([]));
    expect(new Set(await stamps()).size).toBe(1);
  });
});
