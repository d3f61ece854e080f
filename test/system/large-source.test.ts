import { createHash, randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { sourceMount } from '../../services/worker/cell/source-volumes.ts';
import { eventually, projectWith, runMatrix } from '../support/cli.ts';
import { docker } from '../support/engine.ts';
import { numbers } from '../support/specs.ts';

it('gives each cell its own copy of a large source from one volume, under its inputs, also once that is removed', async () => {
  const data = randomBytes(2 ** 10)
    .toString('hex')
    .repeat(2 ** 13);
  const target = {
    source: 'main',
    inputs: { part: 'part' },
    build: 'grep -q input part/text; cp data copy; echo changed >>data; ! touch /opt/compatrix/.sources/*/archive.tar',
    artifacts: 'copy',
    tests: 'tail -c 8 data | grep -q changed',
  };
  const cwd = projectWith(
    { name: 'large', matrix: { cmake: 'system', 'env.N': numbers(3) }, targets: { a: target } },
    { 'main/data': data, 'main/part/text': 'main', 'part/text': 'input' },
  );
  const sha256 = createHash('sha256').update(data).digest('hex');
  for (let round = 0; round < 2; round++) {
    const { cells } = await runMatrix(cwd, ['--no-cache']);
    expect(cells).toMatchObject(Array(3).fill({ status: 'passed', artifacts: [{ sha256 }] }));
    // Another test's worker may be measuring it.
    await eventually(() => docker.getVolume(sourceMount(cells[0]!.source!, data.length)!.volume).remove(), 20_000);
  }
});
