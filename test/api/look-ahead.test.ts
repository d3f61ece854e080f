import { describe, expect, it } from 'vitest';
import { scriptedWorker, startApi } from '../support/api.ts';
import { eventually } from '../support/cli.ts';
import { never, oneCell } from '../support/specs.ts';

const spec = oneCell(
  { tests: ['./app', { run: './app', needs: 'gpu', with: { cuda: '12.9' } }] },
  { cmake: 'system', cuda: ['12.6', '13.0'], opencl: 'pocl-7' },
);

describe('a worker', () => {
  it('is told which toolchains waiting builds and their tests need, while no other worker could take them', async () => {
    const server = await startApi();
    const worker = await scriptedWorker(server, never, { slots: 1 });
    await server.submit(spec);
    const ahead = () => worker.ahead().map(({ axis, label }) => `${axis} ${label}`);
    await eventually(() =>
      expect(ahead()).toEqual(expect.arrayContaining(['cuda 12.6', 'cuda 13.0', 'opencl pocl-7'])),
    );
    expect(ahead()).not.toContain('cuda 12.9');

    await scriptedWorker(server, never, { name: 'another' });
    await eventually(() => expect(ahead()).toEqual([]));
  });
});

describe('a lock', () => {
  it('pins the compile cache too, and is not stale without it', async () => {
    const server = await startApi();
    const worker = await scriptedWorker(server, () => ({ kind: 'fault', reason: 'Enough.', permanent: true }));
    const [plain, options] = [oneCell(), { source: await server.upload('solver') }];
    const { text: lock } = await server.http.post('/v1/locks').send({ spec: plain, options }).expect(200);
    const entry = / {2}compile-cache.*\n( {4}.*\n)+/;
    const run = async (text: string) => {
      await server.finished(
        (await server.http.post('/v1/runs').send({ spec: plain, lock: text, options }).expect(201)).body,
      );
      return JSON.stringify(worker.tasks.at(-1));
    };
    expect(await run(lock.replace(entry, (text: string) => text.replace('made-up', 'pinned')))).toContain('pinned-1-0');
    expect(await run(lock.replace(entry, ''))).toContain('compile-cache');
  });
});
