import { describe, expect, it } from 'vitest';
import { CpuShare, defaultSlots } from '../../services/worker/cell/cpu-share.ts';

const machine = (cores: number, gigabytes: number) => ({
  name: '',
  arch: 'amd64',
  local: true,
  runtimes: [],
  cores,
  memory: gigabytes * 2 ** 30,
});

/** The jobs that each task gets when all are taken at once, in the order in which they start. */
async function jobsOf(share: CpuShare, tasks: (string[] | undefined)[], memory = Infinity) {
  const jobs: number[] = [];
  const work = (count: number) => new Promise((resolve) => setImmediate(resolve, jobs.push(count)));
  await Promise.all(
    tasks.map((groups) =>
      share.hold(() =>
        Promise.resolve().then(() => share.run({ groups, memory, signal: new AbortController().signal }, work)),
      ),
    ),
  );
  return jobs;
}

describe("a worker's cores", () => {
  it('all go to a lone build, and are divided among many', async () => {
    expect(await jobsOf(new CpuShare(machine(32, 128)), [undefined])).toEqual([32]);
    expect(await jobsOf(new CpuShare(machine(32, 128)), Array(32).fill(undefined))).toEqual(Array(32).fill(2));
  });

  it('are held back by memory', async () => {
    expect(await jobsOf(new CpuShare(machine(32, 8)), [undefined])).toEqual([8]);
    expect(await jobsOf(new CpuShare(machine(32, 128)), [undefined], 4 * 2 ** 30)).toEqual([4]);
    expect([defaultSlots(machine(32, 8)), defaultSlots(machine(2, 24))]).toEqual([4, 3]);
  });

  it('all go to the build that warms the cache, while its siblings wait', async () => {
    expect(await jobsOf(new CpuShare(machine(32, 128)), Array(9).fill(['same']))).toEqual([32, ...Array(8).fill(8)]);
  });

  it('go next to one build for each CUDA, and then to the rest', async () => {
    const tasks = ['12', '12', '13', '13', '13', '14', '14'].map((cuda) => ['gcc', cuda]);
    const order: number[] = [];
    const share = new CpuShare(machine(32, 128));
    const { signal } = new AbortController();
    await Promise.all(
      tasks.map((groups, index) => share.run({ groups, memory: Infinity, signal }, async () => order.push(index))),
    );
    expect(order).toEqual([0, 1, 2, 5, 3, 4, 6]);
  });
});
