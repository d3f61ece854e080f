import * as z from 'zod';
import { neededPackages, solvedPackageSchema } from '../../../matrix/catalog/needed-packages.ts';
import type { SolveRequest } from '../../../matrix/catalog/toolchain.ts';
import type { Platform, Solution } from '../../../matrix/tasks/pins.ts';
import type { Engine } from '../engine/engine.ts';
import { PermanentFault } from '../permanent-fault.ts';
import type { WorkerSettings } from '../settings.ts';
import { runCondaScript } from './conda-script.ts';
import { INDEX_VOLUME } from './volumes.ts';

const SUBDIRS = { amd64: 'linux-64', arm64: 'linux-aarch64', ppc64le: 'linux-ppc64le' };

const answerSchema = z.object({
  solver_problems: z.array(z.string()).optional(),
  actions: z.object({ LINK: z.array(solvedPackageSchema) }).optional(),
});

interface SolveJob {
  values: { PLATFORM: string; GLIBC: string; INDEX: string; PACKAGES: string[]; TOOLS: string[] };
  files: { condarc: string };
}

/** All that images/scripts/solve.sh is told of a request. */
export function solveJob({ conda, tools, pins }: SolveRequest, { arch, glibc }: Platform): SolveJob {
  const forPlatform = (specs: string[]): string[] => specs.map((spec) => spec.replaceAll('{platform}', SUBDIRS[arch]));
  return {
    values: {
      PLATFORM: SUBDIRS[arch],
      GLIBC: glibc,
      INDEX: '/index',
      PACKAGES: forPlatform(conda),
      TOOLS: forPlatform(tools),
    },
    files: { condarc: JSON.stringify({ pinned_packages: forPlatform(pins) }) },
  };
}

/** Asks conda-forge which exact packages make a toolchain. */
export class Solver {
  constructor(
    private readonly engine: Engine,
    private readonly settings: WorkerSettings,
  ) {}

  async solve(request: SolveRequest, platform: Platform, signal: AbortSignal): Promise<Solution> {
    const [{ conda, tools, without }, { arch, glibc }] = [request, platform];
    if (conda.length + tools.length === 0) return { packages: [] };
    const { values, files } = solveJob(request, platform);
    const container = { purpose: 'Solving', mounts: [{ volume: INDEX_VOLUME, target: values.INDEX, writable: true }] };
    const job = { container, script: 'solve.sh', values, files };
    const { events, log } = await runCondaScript(this.engine, this.settings, job, signal);
    const read = (event: string, specs: string[], dropped: string[]): string[] => {
      const { actions, solver_problems: problems } = answerSchema.parse(JSON.parse(events.get(event) || '{}'));
      const absent = events
        .get('absent')
        ?.replace(/( =\*)? \*$/gm, '')
        .split('\n')
        .join(', ');
      if (problems && absent) throw new PermanentFault(`conda-forge has no package ${absent} for ${SUBDIRS[arch]}.`);
      if (problems)
        throw new PermanentFault(
          `conda-forge has no solution for ${specs.join(', ')} on glibc ${glibc}: ${problems.slice(0, 3).join('; ')}`,
        );
      if (!actions) throw new Error(`Could not solve ${specs.join(', ')}: ${log}`);
      const kept = neededPackages(actions.LINK, specs, dropped);
      return kept.map(({ subdir, fn, sha256 }) => `${subdir}/${fn}#${sha256}`).sort();
    };
    return {
      packages: conda.length > 0 ? read('packages', values.PACKAGES, without) : [],
      tools: tools.length > 0 ? read('tools', values.TOOLS, []) : undefined,
    };
  }
}
