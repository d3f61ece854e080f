import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Docker from 'dockerode';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { bareSpec, compatrix, projectWith, runMatrix } from '../support/cli.ts';
import { containersOf, runningContainer } from '../support/engine.ts';
import { atEnd, folderWith } from '../support/folders.ts';
import { startOwnEngine } from '../support/own-engine.ts';
import { knownVerdicts, statuses } from '../support/service.ts';

async function ownEngine(dataRoot?: string) {
  const own = await startOwnEngine(dataRoot);
  atEnd(own.remove);
  return { ...own, docker: new Docker({ socketPath: own.env.DOCKER_HOST.slice('unix://'.length) }) };
}

describe('on an engine of its own', () => {
  it('a run outlives a restart of the engine', async () => {
    const { env, docker, start, stop } = await ownEngine();
    const { spec, expected } = knownVerdicts(6, 3);
    const child = compatrix(['run', '--format', 'json'], { cwd: projectWith(spec), env });
    await runningContainer(child, 'build', docker);
    await stop();
    await start();
    expect(statuses(JSON.parse((await child).stdout))).toEqual(expected);
    expect(await containersOf(child, undefined, docker)).toEqual([]);
  });

  it('a full disk is an error and no failure, and is not remembered', async () => {
    const small = folderWith();
    await execa('mount', ['-t', 'tmpfs', '-o', 'size=1200m', 'tmpfs', small]);
    atEnd(() => execa('umount', ['--lazy', small]));
    const { env } = await ownEngine(small);
    const cwd = projectWith(bareSpec({ a: { build: 'head -c 1200M /dev/zero >large' } }));
    expect(await runMatrix(cwd, [], { env })).toMatchObject({
      exitCode: 3,
      cells: [{ status: 'error', reason: expect.stringContaining('disk') }],
    });
    await execa('mount', ['-o', 'remount,size=3g', small]);
    expect(statuses(await runMatrix(cwd, [], { env }))).toEqual(['built']);
  });

  it('gc removes only what is ours and not in use, and no verdict', async () => {
    const { env, docker } = await ownEngine();
    const place = { env, home: folderWith() };
    const names = async () =>
      (await docker.listVolumes()).Volumes.map(({ Name }) => Name.replace(/-[0-9a-f]{24}$/, '')).sort();
    await docker.createVolume({ Name: 'compatrix-not-ours' });
    const cwd = projectWith({
      name: 'gc',
      matrix: { cmake: '3' },
      targets: { a: { build: 'touch out', tests: ['test -e out'] } },
    });
    const run = await runMatrix(cwd, [], place);

    const busy = compatrix(['run'], {
      ...place,
      cwd: projectWith({ name: 'busy', matrix: { cmake: '3' }, targets: { a: { build: 'sleep 1000' } } }),
    });
    await runningContainer(busy, 'build', docker);
    expect(JSON.parse((await compatrix(['gc', '--budget', '0', '-f', 'json'], place)).stdout).files.removed).toBe(0);
    expect(await names()).toEqual(['compatrix-cmake', 'compatrix-not-ours']);
    busy.kill('SIGINT');
    await busy;

    expect(JSON.parse((await compatrix(['gc', '--budget', '0', '-f', 'json'], place)).stdout)).toMatchObject({
      engine: { removed: 1 },
    });
    expect(readdirSync(join(place.home, 'files'))).toEqual([]);
    expect(await names()).toEqual(['compatrix-not-ours']);
    expect(JSON.parse((await compatrix(['table', run.id, '-f', 'json'], place)).stdout)).toEqual(run);
    expect((await runMatrix(cwd, [], place)).cells).toMatchObject([{ status: 'passed', buildReused: false }]);
  });
});
