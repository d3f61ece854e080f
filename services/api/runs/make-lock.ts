import { type Lock, lockedName, writeLock } from '../../../matrix/lock/lock-file.ts';
import { requestMark } from '../../../matrix/lock/staleness.ts';
import { unpinnedOf } from '../../../matrix/lock/unpinned.ts';
import { type PlannedCell, sourcesOf, toolchainsOf } from '../../../matrix/plan/plan.ts';
import { isRemote, sourceName } from '../../../matrix/spec/source.ts';
import { messageOf } from '../../contract/setup-error.ts';
import type { Api } from '../api.ts';
import { Refusal } from '../refusal.ts';
import type { Examined } from './intake.ts';
import { Pins } from './pins.ts';

/** The text of a plan's lock file. It keeps what the old one pins, unless `update` asks for everything anew. */
export async function makeLock(
  { resolvers, fleet }: Api,
  { plan, terms, lock: old }: Examined,
  update: boolean,
  signal: AbortSignal,
): Promise<string> {
  if (fleet.serving({}).length === 0) throw new Refusal(503, 'No worker is online to resolve bases and toolchains.');
  const pins = new Pins(
    plan,
    resolvers.live({ ...terms, project: plan.name, fresh: update, signal }),
    new Map(),
    update ? undefined : old,
  );
  const lock: Lock = { bases: {}, sources: {}, toolchains: {} };
  const lockCell = async (cell: PlannedCell): Promise<void> => {
    const label = cell.labels.base ?? '';
    const pin = await pins.base(cell);
    lock.bases[label] ??= { ...pin, request: requestMark(plan.bases[label] ?? { label, image: label }) };
    const lockToolchain = async (name: string): Promise<void> => {
      const { install, solution } = await pins.toolchain(cell, name);
      if (install && solution)
        lock.toolchains[lockedName(name, pin)] ??= { ...solution, request: requestMark(install.solve) };
    };
    // A run does without the compile cache if it must. Locked, it spares the run the package index.
    const cache = cell.compileCache && lockToolchain(cell.compileCache).catch(() => undefined);
    await Promise.all([...toolchainsOf(cell).map(lockToolchain), cache]);
  };
  const sources = sourcesOf(plan)
    .filter(isRemote)
    .map(async (source) => (lock.sources[sourceName(source)] = await pins.source(source)));
  await Promise.all([...plan.cells.map(lockCell), ...sources]).catch((error: unknown) => {
    throw new Refusal(422, messageOf(error));
  });
  return writeLock({ ...lock, unpinned: unpinnedOf(plan, lock) });
}
