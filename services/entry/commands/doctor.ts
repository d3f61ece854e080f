import { accessSync, constants, mkdirSync, statfsSync } from 'node:fs';
import bytes from 'bytes';
import { EXIT } from '../../../matrix/verdict/exit-code.ts';
import { loadLibrary } from '../../api/library.ts';
import { type Formatted, printResult } from '../../cli/output.ts';
import type { Client } from '../../contract/client.ts';
import { endpoints } from '../../contract/endpoints.ts';
import { checkRedis } from '../../contract/redis.ts';
import { messageOf } from '../../contract/setup-error.ts';
import { defaultSlots } from '../../worker/cell/cpu-share.ts';
import type { Engine } from '../../worker/engine/engine.ts';
import { findEngine } from '../../worker/engine/find-engine.ts';
import { discoverGpus } from '../../worker/gpus/discover.ts';
import { openWorkshop } from '../../worker/workshop.ts';
import { redisProgram, startPrivateRedis } from '../private-redis.ts';
import { serverClient } from '../server-client.ts';
import { apiSettings, type Settings, workerSettings } from '../settings.ts';

const LEAST_DISK = 2 ** 30;
const CHECK_MS = 300_000;

interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

/** Tries each thing that a run needs, for real. */
export async function doctor(settings: Settings, only: string[], flags: Formatted): Promise<void> {
  const engine = findEngine();
  const hasEngine = await engine.then(Boolean, () => false);
  const { URL: url, TOKEN: token } = settings;
  const attempts: Record<string, () => Promise<string>> = {
    engine: async () => describeEngine(await engine, settings),
    home: async () => checkHome(settings.HOME),
    redis: () => checkAnyRedis(settings, engine),
    ...(url && { server: async () => checkServer(serverClient(url, token)) }),
    ...(hasEngine && {
      images: async () => checkImages(await engine, settings),
      gpus: async () => checkGpus(await engine, settings),
    }),
  };
  const checks: Check[] = [];
  for (const name of only.length > 0 ? only : Object.keys(attempts)) {
    const attempt =
      attempts[name] ??
      (() => Promise.reject(new Error(name === 'server' ? 'COMPATRIX_URL is not set.' : 'There is no engine.')));
    checks.push(
      await attempt().then(
        (detail) => ({ name, ok: true, detail }),
        (error: unknown) => ({ name, ok: false, detail: messageOf(error) }),
      ),
    );
  }
  const ok = checks.every((each) => each.ok);
  printResult(flags, { ok, checks }, () =>
    checks.map((each) => `${each.ok ? '✓' : '✗'} ${each.name}: ${each.detail.replaceAll('\n', '\n    ')}`).join('\n'),
  );
  process.exitCode = ok ? EXIT.ok : EXIT.failed;
}

async function checkImages(engine: Engine, settings: Settings): Promise<string> {
  const signal = AbortSignal.timeout(CHECK_MS);
  const { bases, solver } = openWorkshop(engine, workerSettings(settings), [], signal);
  const { catalog } = loadLibrary(apiSettings(settings, true).catalogs);
  const label = catalog.axes.get('base')?.default ?? '';
  const base = await bases.resolve(catalog.findBase(label) ?? { label, image: label }, signal);
  await solver.solve({ conda: ['make'], tools: [], pins: [], without: [] }, base, signal);
  return `the base ${base.image} has glibc ${base.glibc}, and conda-forge answers in a container`;
}

async function checkGpus(engine: Engine, settings: Settings): Promise<string> {
  const { gpus, problems } = await discoverGpus(engine, workerSettings(settings));
  const found = gpus.map(({ gpu, mode }) => `${gpu.model}, driver ${gpu.driver}, through ${mode}`);
  if (problems.length > 0) throw new Error([...found, ...problems].join('\n'));
  return found.join('\n') || 'none; tests that need one will not run here';
}

function describeEngine({ info }: Engine, { SLOTS = defaultSlots(info) }: Settings): string {
  return `${info.name}, ${info.cores} cores, ${bytes(info.memory)}, ${SLOTS} containers at once`;
}

function checkHome(home: string): string {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  accessSync(home, constants.W_OK);
  const { bavail, bsize } = statfsSync(home);
  if (bavail * bsize < LEAST_DISK)
    throw new Error(`${home} has only ${bytes(bavail * bsize)} free. Run "compatrix gc", or set COMPATRIX_HOME.`);
  return `${home}, ${bytes(bavail * bsize)} free`;
}

async function checkAnyRedis({ REDIS_URL, REDIS_IMAGE }: Settings, engine: Promise<Engine>): Promise<string> {
  if (REDIS_URL) return `version ${await checkRedis(REDIS_URL)} at COMPATRIX_REDIS_URL`;
  const server = await startPrivateRedis(() => engine, REDIS_IMAGE);
  return `${redisProgram() ?? REDIS_IMAGE}, version ${await checkRedis(server.address).finally(() => server.close())}`;
}

async function checkServer(client: Client): Promise<string> {
  await client.call(endpoints.health);
  return `${client.url} accepts the token, with the role ${(await client.call(endpoints.whoami)).role}`;
}
