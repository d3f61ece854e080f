import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { gpuSchema } from '../../matrix/result.ts';
import { readSettings, workerSettings } from '../../services/entry/settings.ts';
import { discoverGpus } from '../../services/worker/gpus/discover.ts';
import { type Behaviour, type Created, fakeEngine } from '../support/fake-engine.ts';
import { folderWith } from '../support/folders.ts';
import { mangled } from '../support/mangled.ts';

const CARDS = ['GPU-aaaa, 580.65.06, Disabled, NVIDIA H100 PCIe, 9.0', 'GPU-bbbb, 580.65.06, [N/A], Tesla T4, 7.5'];
const LOADED = { 'sys/module/nvidia/version': '580.65.06' };
const NVIDIA_HOST = {
  nodes: ['0 44 660', '1 44 660', 'ctl 44 660', '-uvm 0 666'].map((node) => `/dev/nvidia${node}`).join('\n'),
  driver: '580.65.06',
  libraries: '/usr/lib64/libcuda.so.1\n/usr/lib64/libnvidia-ml.so.1',
  'nvidia-smi': '/usr/bin/nvidia-smi',
};

const isSurvey = ({ HostConfig }: Created) => HostConfig.Mounts!.some(({ Source }) => Source === '/');
const nodesOf = ({ HostConfig }: Created) => (HostConfig.Devices ?? []).map((each: any) => each.PathOnHost) as string[];

/** A host with two NVIDIA GPUs, whose engine honours these drivers and refuses others, or drops them as Podman does. */
function nvidiaHost({ drivers = [] as string[], drops = false, cards = CARDS, survey = NVIDIA_HOST } = {}) {
  return (created: Created): Behaviour => {
    if (isSurvey(created)) return { events: survey };
    const [request] = created.HostConfig.DeviceRequests ?? [];
    const honoured = drivers.includes(request?.Driver ?? '');
    if (request && !honoured && !drops) return { refusal: `could not select device driver "${request.Driver}"` };
    const names = honoured ? request!.DeviceIDs!.map((id) => id.replace('nvidia.com/gpu=', '')) : [];
    const seen = cards.filter(
      (card, minor) =>
        names.some((name) => name === 'all' || card.startsWith(name)) ||
        nodesOf(created).includes(`/dev/nvidia${minor}`),
    );
    return seen.length > 0 ? { events: { gpus: seen.join('\n') } } : { log: 'no driver in here', exitCode: 1 };
  };
}

async function discover(behave: (created: Created) => Behaviour, files: Record<string, string>, GPUS = 'auto') {
  const { engine, created } = await fakeEngine(behave, ['runc', 'nvidia']);
  const found = await discoverGpus(engine, workerSettings(readSettings({ GPUS }, {})), folderWith(files));
  return { ...found, created, modes: found.gpus.map(({ mode }) => mode) };
}

describe('no container starts', () => {
  test("on a machine with no GPU, even with NVIDIA's runtime and a server's display chip", async () => {
    const files = { 'sys/bus/pci/devices/0/class': '0x030000', 'sys/bus/pci/devices/0/vendor': '0x1a03' };
    expect(await discover(nvidiaHost(), files)).toMatchObject({ gpus: [], problems: [], created: [] });
  });

  test('when GPUs are turned off', async () => {
    expect(await discover(nvidiaHost(), LOADED, 'none')).toMatchObject({ gpus: [], problems: [], created: [] });
  });

  test('for a card without its driver, which is explained', async () => {
    const files = { 'sys/bus/pci/devices/0/class': '0x030200\n', 'sys/bus/pci/devices/0/vendor': '0x10de\n' };
    const problems = [expect.stringContaining('driver is not loaded')];
    expect(await discover(nvidiaHost(), files)).toMatchObject({ gpus: [], problems, created: [] });
  });
});

test('an unknown mode is refused with the known ones', async () => {
  await expect(discover(nvidiaHost(), {}, 'yes')).rejects.toThrow('auto, none, runtime, cdi, devices');
});

describe('NVIDIA', () => {
  test('mangled output of nvidia-smi or of the survey gives a problem, or a GPU that the server accepts', async () => {
    const signs = [', ', ' ', '[N/A]', 'GPU-'];
    const property = fc.asyncProperty(
      mangled(CARDS[0]!, signs),
      mangled(NVIDIA_HOST.nodes, signs),
      async (card, nodes) => {
        const { gpus, problems } = await discover(
          nvidiaHost({ cards: [card], survey: { ...NVIDIA_HOST, nodes } }),
          LOADED,
          'devices',
        );
        expect(gpus.length + problems.length).toBeGreaterThan(0);
        for (const { gpu } of gpus) gpuSchema.parse(gpu);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("the toolkit's runtime is asked for each GPU by its UUID", async () => {
    const { gpus, modes, created } = await discover(nvidiaHost({ drivers: ['nvidia', 'cdi'] }), LOADED);
    expect(modes).toEqual(['runtime', 'runtime']);
    expect(gpus[1]).toMatchObject({
      id: 'GPU-bbbb',
      gpu: { vendor: 'nvidia', model: 'Tesla T4', capability: '7.5', driver: '580.65.06' },
    });
    const proof = created.find(({ Env }) => Env!.includes('NVIDIA_VISIBLE_DEVICES=GPU-bbbb'));
    expect(proof?.HostConfig.DeviceRequests).toEqual([
      { Driver: 'nvidia', DeviceIDs: ['GPU-bbbb'], Capabilities: [['gpu', 'compute', 'utility']] },
    ]);
    expect(created).toHaveLength(3);
  });

  test('an engine that drops the request without a word is not believed, and CDI is next', async () => {
    const { gpus, modes } = await discover(nvidiaHost({ drivers: ['cdi'], drops: true }), LOADED);
    expect(modes).toEqual(['cdi', 'cdi']);
    expect(gpus[0]!.access(['GPU-aaaa', 'GPU-bbbb']).passthrough).toEqual({
      requests: [{ driver: 'cdi', ids: ['nvidia.com/gpu=GPU-aaaa', 'nvidia.com/gpu=GPU-bbbb'] }],
    });
  });

  test("without a toolkit, a lease holds its own GPU's node, the shared ones, their group and the driver", async () => {
    const { gpus, modes } = await discover(nvidiaHost(), LOADED);
    expect(modes).toEqual(['devices', 'devices']);
    const { passthrough, preamble } = gpus[0]!.access(['GPU-bbbb']);
    expect(passthrough).toMatchObject({
      devices: ['/dev/nvidia1', '/dev/nvidiactl', '/dev/nvidia-uvm'],
      groups: ['44'],
    });
    expect(passthrough.mounts).toContainEqual({
      hostPath: '/usr/lib64/libcuda.so.1',
      target: '/opt/compatrix/driver/lib/libcuda.so.1',
    });
    expect(preamble).toContain('LD_LIBRARY_PATH="/opt/compatrix/driver/lib');
  });

  test('every container of the search is as unprivileged as a cell', async () => {
    const { created } = await discover(nvidiaHost(), LOADED);
    expect(created).toHaveLength(5);
    for (const { User, HostConfig } of created) {
      expect({ User, ...HostConfig }).toMatchObject({ User: '65534:65534', CapDrop: ['ALL'], NetworkMode: 'none' });
      expect(HostConfig.Mounts!.filter(({ ReadOnly }) => !ReadOnly)).toEqual([]);
    }
  });

  test('a mode that shows a container more than its own GPU is not used', async () => {
    const leaky = (created: Created) =>
      created.HostConfig.DeviceRequests ? { events: { gpus: CARDS.join('\n') } } : nvidiaHost()(created);
    expect((await discover(leaky, LOADED)).modes).toEqual(['devices', 'devices']);
  });

  test('a GPU under MIG is left out, and the other is used', async () => {
    const cards = [CARDS[0]!.replace('Disabled', 'Enabled'), CARDS[1]!];
    expect(await discover(nvidiaHost({ drivers: ['nvidia'], cards }), LOADED)).toMatchObject({
      gpus: [{ id: 'GPU-bbbb' }],
      problems: [expect.stringMatching(/GPU-aaaa .* MIG/)],
    });
  });

  test('when nothing works, each mode says why', async () => {
    const { gpus, problems } = await discover(nvidiaHost({ survey: { ...NVIDIA_HOST, libraries: '' } }), LOADED);
    expect(gpus).toEqual([]);
    expect(problems.join()).toMatch(
      /runtime: could not select.*cdi: could not.*devices: libcuda.so.580.65.06 is in none/s,
    );
  });

  test('a mode that was named is tried without a sign of a GPU, and no other is', async () => {
    expect((await discover(nvidiaHost({ drivers: ['nvidia', 'cdi'] }), {}, 'cdi')).modes).toEqual(['cdi', 'cdi']);
    expect((await discover(nvidiaHost({ drivers: ['nvidia'] }), {}, 'devices')).modes).toEqual(['devices', 'devices']);
    expect(await discover(nvidiaHost(), LOADED, 'runtime')).toMatchObject({ gpus: [], created: [expect.anything()] });
  });
});

describe('AMD and Intel', () => {
  const files = { 'sys/class/drm/renderD128/device/vendor': '0x1002\n' };
  const survey = {
    nodes: '/dev/kfd 993 660\n/dev/dri/renderD128 992 660\n/dev/dri/renderD129 992 660',
    render: [
      '/dev/dri/renderD128 0x1002 0x740f 0000:03:00.0 6.10.5 Instinct MI210',
      '/dev/dri/renderD129 0x8086 0x56a0 0000:04:00.0 6.8.0-45-generic ',
      '/dev/dri/renderD130 0x1af4 0x1050 0000:05:00.0 6.8.0-45-generic ',
    ].join('\n'),
  };
  const host = (amd: Behaviour) => (created: Created) =>
    isSurvey(created) ? { events: survey } : nodesOf(created).includes('/dev/kfd') ? amd : {};

  test("each gets its own render node and the host's numeric groups", async () => {
    const { gpus, problems } = await discover(host({ events: { target: '90010' } }), files);
    expect(problems).toEqual([]);
    expect(gpus.map(({ gpu }) => gpu)).toEqual([
      { vendor: 'amd', model: 'Instinct MI210', capability: 'gfx90a', driver: '6.10.5' },
      { vendor: 'intel', model: 'Intel GPU 0x56a0', driver: '6.8.0-45-generic' },
    ]);
    expect(gpus.map((each) => each.access([each.id]).passthrough)).toEqual([
      { devices: ['/dev/dri/renderD128', '/dev/kfd'], groups: ['992', '993'] },
      { devices: ['/dev/dri/renderD129'], groups: ['992'] },
    ]);
  });

  test('one that a cell could not open is not advertised', async () => {
    expect(await discover(host({ log: '/dev/kfd: Permission denied', exitCode: 1 }), files)).toMatchObject({
      gpus: [{ gpu: { vendor: 'intel' } }],
      problems: [expect.stringContaining('Permission denied')],
    });
  });
});
