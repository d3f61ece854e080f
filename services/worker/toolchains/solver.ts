import { EventEmitter, once } from 'node:events';
import DataLoader from 'dataloader';
import * as z from 'zod';
import { neededPackages, solvedPackageSchema } from '../../../matrix/catalog/needed-packages.ts';
import type { SolveRequest } from '../../../matrix/catalog/toolchain.ts';
import { assignments } from '../../../matrix/cell/shell-text.ts';
import type { Platform, Solution } from '../../../matrix/tasks/pins.ts';
import type { Engine } from '../engine/engine.ts';
import { PermanentFault } from '../permanent-fault.ts';
import type { WorkerSettings } from '../settings.ts';
import { runCondaScript } from './conda-script.ts';
import { INDEX_VOLUME } from './volumes.ts';

const SUBDIRS = { amd64: 'linux-64', arm64: 'linux-aarch64', ppc64le: 'linux-ppc64le' };
const INDEX = '/index';
const GATHER_MS = 50;
/** Each holds the whole package index in memory. */
const MOST_AT_ONCE = 4;

const answerSchema = z.object({
  solver_problems: z.array(z.string()).optional(),
  actions: z.object({ LINK: z.array(solvedPackageSchema) }).optional(),
});

interface Question {
  files: Record<string, string>;
  signal: AbortSignal;
}

interface Answer {
  json: string;
  /** The specs that match no package, one on each line. */
  absent: string;
  log: string;
}

export function forPlatform(specs: string[], { arch }: Platform): string[] {
  return specs.map((spec) => spec.replaceAll('{platform}', SUBDIRS[arch]));
}

export function condarcOf({ pins }: SolveRequest, platform: Platform): string {
  return JSON.stringify({ pinned_packages: forPlatform(pins, platform) });
}

/** Asks conda-forge which exact packages make a toolchain. Questions that come together share a container. */
export class Solver {
  private readonly questions = new DataLoader((batch: readonly Question[]) => Promise.resolve(this.answer(batch)), {
    cache: false,
    batchScheduleFn: (start) => setTimeout(start, GATHER_MS),
  });

  constructor(
    private readonly engine: Engine,
    private readonly settings: WorkerSettings,
  ) {}

  async solve(request: SolveRequest, platform: Platform, signal: AbortSignal): Promise<Solution> {
    const solveFor = async (given: string[], without: string[]): Promise<string[]> => {
      const specs = forPlatform(given, platform);
      const job = assignments({ PLATFORM: SUBDIRS[platform.arch], GLIBC: platform.glibc, SPECS: specs });
      const files = { 'job.sh': job, condarc: condarcOf(request, platform) };
      const solution = readAnswer(await this.questions.load({ files, signal }), specs, platform);
      const kept = neededPackages(solution, specs, without);
      return kept.map(({ subdir, fn, sha256 }) => `${subdir}/${fn}#${sha256}`).sort();
    };
    const { conda, tools, without } = request;
    return {
      packages: conda.length > 0 ? await solveFor(conda, without) : [],
      tools: tools.length > 0 ? await solveFor(tools, []) : undefined,
    };
  }

  private answer(batch: readonly Question[]): Promise<Answer>[] {
    const unwanted = new AbortController();
    const check = (): void => {
      if (batch.every(({ signal }) => signal.aborted)) unwanted.abort(batch[0]?.signal.reason);
    };
    for (const { signal } of batch) signal.addEventListener('abort', check);
    check();
    const files = batch.flatMap((question, index) =>
      Object.entries(question.files).map(([name, text]) => [`requests/${index}/${name}`, text] as const),
    );
    const job = {
      container: { purpose: 'Solving', mounts: [{ volume: INDEX_VOLUME, target: INDEX, writable: true }] },
      script: 'solve.sh',
      values: { INDEX, AT_ONCE: Math.min(this.engine.info.cores, MOST_AT_ONCE) },
      files: Object.fromEntries(files),
    };
    const answers = new EventEmitter().setMaxListeners(0);
    const ended = runCondaScript(this.engine, this.settings, job, unwanted.signal, (item) => {
      if (item.kind === 'event') answers.emit(item.name, ...item.fields);
    }).then(() => []);
    return batch.map(async (_, index) => {
      const [json = '', absent = '', log = ''] = (await Promise.race([once(answers, `${index}`), ended])) as string[];
      return { json, absent, log };
    });
  }
}

function readAnswer(
  { json, absent, log }: Answer,
  specs: string[],
  { arch, glibc }: Platform,
): z.infer<typeof solvedPackageSchema>[] {
  const { actions, solver_problems: problems } = answerSchema.parse(JSON.parse(json || '{}'));
  const names = absent.replace(/( =\*)? \*$/gm, '').replaceAll('\n', ', ');
  if (problems && names) throw new PermanentFault(`conda-forge has no package ${names} for ${SUBDIRS[arch]}.`);
  if (problems)
    throw new PermanentFault(
      `conda-forge has no solution for ${specs.join(', ')} on glibc ${glibc}: ${problems.slice(0, 3).join('; ')}`,
    );
  if (!actions) throw new Error(`Could not solve ${specs.join(', ')}: ${log}`);
  return actions.LINK;
}
