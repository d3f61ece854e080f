import { join } from 'node:path';
import { Bases } from './bases/bases.ts';
import { CpuShare } from './cell/cpu-share.ts';
import { SourceVolumes } from './cell/source-volumes.ts';
import { Downloads } from './downloads.ts';
import type { Engine } from './engine/engine.ts';
import { Eviction } from './eviction.ts';
import { GpuPool, type ProvenGpu } from './gpus/gpu-pool.ts';
import type { WorkerSettings } from './settings.ts';
import { Installer } from './toolchains/installer.ts';
import { Solver } from './toolchains/solver.ts';

/** The parts of a worker that a cell needs. */
export interface Workshop {
  engine: Engine;
  bases: Bases;
  solver: Solver;
  installer: Installer;
  downloads: Downloads;
  sources: SourceVolumes;
  eviction: Eviction;
  cpu: CpuShare;
  gpus: GpuPool;
}

/** For a command that handles no signal: when one ends the process, its containers end with it. */
export const untilExit: AbortSignal = new AbortController().signal;

export function openWorkshop(
  engine: Engine,
  settings: WorkerSettings,
  gpus: ProvenGpu[],
  closing: AbortSignal,
): Workshop {
  return {
    engine,
    bases: new Bases(engine, settings),
    solver: new Solver(engine, settings),
    installer: new Installer(engine, settings, closing),
    downloads: new Downloads(join(settings.folder, 'downloads')),
    sources: new SourceVolumes(engine, settings),
    eviction: new Eviction(engine, settings),
    cpu: new CpuShare(engine.info),
    gpus: new GpuPool(gpus, settings.labels),
  };
}
