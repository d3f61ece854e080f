import { describe, expect, it } from 'vitest';
import type { Run } from '../../matrix/result.ts';
import { failure, scriptedWorker, startApi } from '../support/api.ts';
import { oneCell } from '../support/specs.ts';
import { writeLog } from '../web/browser.ts';

const LOG = 'x'.repeat(100_000);

async function setUp() {
  const server = await startApi();
  const worker = await scriptedWorker(server, async (_, attempt) => (await writeLog(attempt, LOG), failure('link')));
  const run = (build: string, options = {}) => server.run(oneCell({ build }), options);
  /** Evicts down to the budget whose share for logs holds this many. */
  const keep = async (logs: number) =>
    (await server.http.post(`/v1/gc?budget=${logs * LOG.length * 5}`).expect(200)).body;
  const logOf = async ({ cells }: Run) => (await server.http.get(`/v1/cells/${cells[0]!.id}/log`).expect(200)).text;
  const kept = (runs: Run[]) => Promise.all(runs.map(async (each) => (await logOf(each)) === LOG));
  return { server, worker, run, keep, logOf, kept };
}

describe('logs past their share of the disk budget', () => {
  it('go in the order of their last use, and reuse is a use', async () => {
    const { run, keep, kept } = await setUp();
    const runs = [await run('a'), await run('b'), await run('c'), await run('a'), await run('d')];
    expect(await keep(4)).toMatchObject({ removed: 0 });
    expect(await keep(3)).toMatchObject({ removed: 1, freed: LOG.length });
    expect(await kept(runs)).toEqual([true, false, true, true, true]);
  });

  it('leave the verdict and a note, and the cell then runs afresh', async () => {
    const { server, worker, run, keep, logOf } = await setUp();
    const old = await run('a');
    await run('b');
    await keep(0);
    expect(await server.finished(old)).toEqual(old);
    expect(await logOf(old)).toMatch(/^==> This log was evicted/);
    const again = await run('a');
    expect([worker.tasks.length, again.cells[0]!.reused, await logOf(again)]).toEqual([3, false, LOG]);
  });

  it("stay for a project's published run and its newest, whatever the budget", async () => {
    const { run, keep, kept } = await setUp();
    const runs = [await run('a', { branch: 'main' }), await run('b', { branch: 'x' }), await run('c', { branch: 'y' })];
    await keep(0);
    expect(await kept(runs)).toEqual([true, false, true]);
  });
});
