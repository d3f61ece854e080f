import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import type { Run } from '../../matrix/result.ts';
import { anotherMpi, cc, changes, harmless } from '../support/cache-changes.ts';
import { byTarget, compatrix, runMatrix } from '../support/cli.ts';
import { folderWith, writeFiles } from '../support/folders.ts';

const folder = folderWith();

function write(changed: boolean) {
  const targets = Object.entries({ ...changes, ...harmless, anotherMpi }).map(([name, [before, after]], index) => {
    const { files = {}, build = cc, env, executable } = changed ? { ...before, ...after } : before;
    const path = join(folder, String(index));
    for (const [file, text] of Object.entries(files)) {
      if (text === undefined) rmSync(join(path, file));
      else writeFiles(path, { [file]: text });
    }
    if (executable) chmodSync(join(path, executable), 0o755);
    return [
      name,
      {
        source: String(index),
        matrix: { compiler: 'gcc-12', ...before.matrix, ...(changed && after.matrix) },
        build,
        env,
        artifacts: 'a.o',
      },
    ];
  });
  writeFiles(folder, {
    'compatrix.yaml': stringify({
      name: 'differential',
      matrix: { cmake: 'system' },
      targets: Object.fromEntries(targets),
    }),
  });
}

const verdicts = (run: Run) =>
  Object.fromEntries(
    run.cells.map(({ target, status, stage, cause, artifacts }) => [target, { status, stage, cause, artifacts }]),
  );

describe('the compile cache', () => {
  it('gives the same verdicts and artifacts as no cache after every kind of change, and does hit', async () => {
    write(false);
    const first = await runMatrix(folder);
    expect(first.counts).toEqual({ built: first.cells.length });
    write(true);
    const warm = await runMatrix(folder);
    const afresh = await runMatrix(folder, ['--no-cache']);

    expect(verdicts(warm)).toEqual(verdicts(afresh));
    for (const name of Object.keys(changes)) expect(verdicts(afresh)[name], name).not.toEqual(verdicts(first)[name]);
    for (const name of Object.keys(harmless))
      expect(byTarget(warm)[name], name).toMatchObject({ buildReused: false, compileCache: { hits: 1, misses: 0 } });
    expect(byTarget(warm).anotherMpi).toMatchObject({ status: 'built', compileCache: { hits: 4, misses: 0 } });
    expect(byTarget(warm)["nvcc's host compiler"]).toMatchObject({
      status: 'failed',
      cause: 'cuda-host-compiler-unsupported',
    });
    expect(afresh.cells.filter(({ compileCache }) => compileCache)).toEqual([]);
    expect((await compatrix(['logs', byTarget(warm)['generated header']!.id])).stdout).toContain(
      'cached objects are in doubt',
    );
  });
});
