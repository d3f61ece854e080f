import { setTimeout } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, it } from 'vitest';
import { gpu, report, scriptedWorker, startApi } from '../support/api.ts';
import { eventually } from '../support/cli.ts';
import { never, numbers, oneCell } from '../support/specs.ts';

const onGpu = (matrix: object = {}, test: object = {}) =>
  oneCell(
    {
      tests: [
        { name: 'cpu', run: 'a' },
        { name: 'gpu', run: 'b', needs: 'gpu', ...test },
      ],
    },
    { cuda: '12.6', ...matrix },
  );
const using = (gpus: any[]) => (task: any) => report({ gpus: task.gpus && gpus });

describe('a fault of ours', () => {
  it('is retried, and then ends as an error and not as a failure', async () => {
    const server = await startApi();
    const worker = await scriptedWorker(server, () => ({ kind: 'fault', reason: 'The engine hiccuped.' }));
    expect(await server.run(oneCell())).toMatchObject({
      exitCode: 3,
      cells: [{ status: 'error', reason: 'The engine hiccuped.' }],
    });
    expect(worker.tasks).toHaveLength(3);
  });

  it('leaves no trace when a retry works', async () => {
    const server = await startApi();
    let calls = 0;
    await scriptedWorker(server, () => (calls++ === 0 ? { kind: 'fault', reason: 'Once.' } : report()));
    expect(await server.run(oneCell())).toMatchObject({ exitCode: 0, cells: [{ status: 'built' }] });
  });
});

describe('a worker that is cut off', () => {
  it('loses its attempt to another, and its late result is refused', async () => {
    const server = await startApi({ WORKER_TIMEOUT: '3s' });
    let answer: (outcome: any) => void = () => undefined;
    const lost = await scriptedWorker(server, () => new Promise((resolve) => (answer = resolve)), { name: 'lost' });
    const run = await server.submit(oneCell());
    await eventually(() => expect(lost.tasks).toHaveLength(1));
    await lost.vanish();
    const other = await scriptedWorker(
      server,
      async () => {
        answer(report({ versions: { compiler: 'stale' } }));
        await eventually(() => expect(lost.refusals).toMatchObject([{ problem: { status: 409 } }]));
        return report({ versions: { compiler: 'fresh' } });
      },
      { name: 'other' },
    );
    expect((await server.finished(run)).cells).toMatchObject([{ worker: 'other', versions: { compiler: 'fresh' } }]);
    expect(other.tasks).toHaveLength(1);
  });
});

describe('the queue', () => {
  it('is rebuilt from the record when Redis is wiped', async () => {
    const server = await startApi();
    const run = await server.submit(oneCell());
    const redis = new Redis(server.redis);
    await eventually(async () => expect(await redis.keys('*:prioritized')).toHaveLength(1));
    await redis.flushall();
    redis.disconnect();
    await scriptedWorker(server);
    expect((await server.finished(run)).exitCode).toBe(0);
  });

  it("does not starve a small run behind another project's large one", async () => {
    const server = await startApi();
    let open: () => void = () => undefined;
    const gate = new Promise<void>((resolve) => (open = resolve));
    const worker = await scriptedWorker(server, () => gate.then(() => report()), { slots: 1 });
    await server.submit(oneCell({}, { 'env.N': numbers(200) }));
    await eventually(() => expect(server.api.dispatcher.tasks).toHaveLength(200));
    const small = await server.submit({ ...oneCell({ build: 'small' }), name: 'small' });
    await eventually(() =>
      expect(server.api.dispatcher.tasks.filter(({ project }) => project === 'small')).toHaveLength(1),
    );
    open();
    await server.finished(small);
    expect(worker.tasks.findIndex((task: any) => task.build === 'small')).toBeLessThan(5);
  });

  it('runs tests between the builds, but for the last few builds', async () => {
    const server = await startApi();
    const worker = await scriptedWorker(server, () => setTimeout(20, report()), { slots: 1 });
    await server.run(oneCell({ tests: 'a' }, { 'env.N': numbers(12) }));
    expect(
      worker.tasks.flatMap(({ kind }: any) => (kind === 'build' ? 'b' : kind === 'test' ? 't' : [])).join(''),
    ).toMatch(/^b{1,3}t.*b{3}t{3,}$/);
  });
});

describe('a test that needs a GPU', () => {
  it('ends at once as built when no such worker was ever seen, and later runs alone', async () => {
    const server = await startApi();
    const plain = await scriptedWorker(server);
    expect(await server.run(onGpu())).toMatchObject({
      exitCode: 3,
      cells: [
        {
          status: 'built',
          reason: expect.stringContaining('no worker has an NVIDIA GPU'),
          tests: [{ status: 'passed' }, { status: 'not-run' }],
        },
      ],
    });
    expect((await server.run(onGpu(), { allowUnrun: true })).exitCode).toBe(0);

    const accelerated = await scriptedWorker(server, using([gpu]), { name: 'gpu-node', gpus: [gpu] });
    const { cells } = await server.run(onGpu());
    expect(cells).toMatchObject([
      {
        status: 'passed',
        buildReused: true,
        tests: [{ reused: true }, { reused: false, gpus: [{ driver: gpu.driver }] }],
      },
    ]);
    expect([plain.tasks.length, accelerated.tasks.length]).toEqual([2, 1]);
  });

  it('waits for a worker that restarts, and gives up after the stated wait', async () => {
    const server = await startApi({ GPU_WAIT: '3s' });
    await scriptedWorker(server);
    const start = () => scriptedWorker(server, using([gpu]), { name: 'gpu-node', gpus: [gpu] });
    await server.run(onGpu({}, { needs: 'cpu' }));
    await (await start()).leave();
    const run = await server.submit(onGpu());
    await eventually(() => expect(server.api.dispatcher.tasks.filter(({ need }) => need.gpus)).toHaveLength(1));
    const back = await start();
    expect((await server.finished(run)).cells[0]?.status).toBe('passed');

    await back.leave();
    expect((await server.run(onGpu({}, { run: 'c' }))).cells[0]).toMatchObject({
      status: 'built',
      reason: expect.stringContaining('within 3 seconds'),
    });
  });

  it('runs one build on each kind of GPU and driver that the axes name', async () => {
    const server = await startApi();
    const older = { ...gpu, model: 'Tesla V100-SXM2', capability: '7.0', driver: '535.54.03' };
    const workers = [
      await scriptedWorker(server, using([gpu]), { gpus: [gpu], name: 'new' }),
      await scriptedWorker(server, using([older]), { gpus: [older], name: 'old', labels: ['rack-2'] }),
    ];
    const ranOn = async (matrix: object) =>
      (await server.run(onGpu(matrix))).cells.map(({ tests }) => tests[1]?.worker);
    expect(await ranOn({ gpu: ['9.0', 'sm_70', 'h100', 'rack-2', 'A100', 'H10'] })).toEqual([
      'new',
      'old',
      'new',
      'old',
      undefined,
      undefined,
    ]);
    expect(await ranOn({ driver: ['535', '580.159', '58'] })).toEqual(['old', 'new', undefined]);
    expect(workers.flatMap(({ tasks }) => tasks).filter(({ kind }) => kind === 'build')).toHaveLength(1);
  });

  it('is not passed by a runtime that runs on the CPU, nor by too few GPUs', async () => {
    const server = await startApi();
    await scriptedWorker(server, using([gpu]), { gpus: [gpu] });
    const { cells } = await server.run(
      oneCell({ tests: [{ run: 'a', needs: 'gpu' }] }, { opencl: ['pocl-7', 'nvidia'] }),
    );
    expect(cells).toMatchObject([
      { status: 'built', reason: expect.stringContaining('runs on the CPU') },
      { status: 'passed' },
    ]);
    expect((await server.run(onGpu({}, { gpus: '2' }))).cells[0]?.reason).toContain('2 NVIDIA GPUs');
  });
});

describe('a worker that leaves', () => {
  it('hands its attempts back at once', async () => {
    const server = await startApi({ WORKER_TIMEOUT: '1h' });
    const leaving = await scriptedWorker(server, never);
    const run = await server.submit(oneCell());
    await eventually(() => expect(leaving.tasks).toHaveLength(1));
    await leaving.leave();
    await scriptedWorker(server);
    expect((await server.finished(run)).exitCode).toBe(0);
  });
});
