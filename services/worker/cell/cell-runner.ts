import type { FileHandle } from 'node:fs/promises';
import { junitCases } from '../../../matrix/cell/junit-cases.ts';
import type { Report } from '../../../matrix/tasks/outcome.ts';
import { type CellTask, siblingGroups } from '../../../matrix/tasks/task.ts';
import type { Workshop } from '../workshop.ts';
import { CellLog } from './cell-log.ts';
import { compileCacheFor } from './compile-cache.ts';
import { FetchedCell, type Opening, type Origin } from './fetched-cell.ts';
import { findExporters } from './find-exporters.ts';
import { findFailure } from './find-failure.ts';
import { memoryOf, parallelism } from './kit.ts';
import { type Observed, observe } from './observe.ts';

/** How one attempt reaches the server. */
export interface Courier extends Origin {
  signal: AbortSignal;
  appendLog(offset: number, data: Buffer<ArrayBuffer>): Promise<unknown>;
  uploadOutput(file: FileHandle): Promise<string>;
}

type Findings = Omit<Report, 'logLines'>;

/** Runs one build or test in a container, and reports what was observed. It throws only for our own faults. */
export class CellRunner {
  private readonly opened: { close(): Promise<void> }[] = [];

  constructor(
    private readonly shop: Workshop,
    private readonly courier: Courier,
    private readonly task: CellTask,
    private readonly project: string,
  ) {}

  async run(): Promise<Report> {
    const { shop, courier, task, project } = this;
    const { signal } = courier;
    const build = task.kind === 'build' ? task : undefined;
    try {
      const log = this.keep(
        new CellLog(await shop.downloads.scratch(), (offset, data) => courier.appendLog(offset, data)),
      );
      if (build?.twin) await log.say('==> The second build, for comparison');
      const cell = this.keep(await FetchedCell.fetch(shop, courier, task, build && compileCacheFor(build, project)));
      const groups = siblingGroups(task).map((group) => project + group);
      const report = await shop.gpus.lease(task.kind === 'test' ? task.gpus : undefined, signal, (lease) =>
        shop.cpu.run({ groups, memory: memoryOf(task, shop.engine.info), signal }, async (share) => {
          const jobs = build?.twin?.firstJobs === share ? share + 1 : share;
          return { ...(await this.withRetries(cell, { preamble: parallelism(jobs), lease, signal }, log)), jobs };
        }),
      );
      await log.complete();
      return { ...report, logLines: log.position.lines };
    } finally {
      await Promise.all(this.opened.map((file) => file.close()));
    }
  }

  private async withRetries(cell: FetchedCell, opening: Opening, log: CellLog): Promise<Findings> {
    const retries = this.task.kind === 'test' ? this.task.retries : 0;
    for (let retry = 0; ; retry++) {
      const report = await this.once(cell, opening, log);
      if (!report.failure || retry === retries)
        return { ...report, flaky: (retry > 0 && !report.failure) || undefined };
      await log.say(`==> It failed. Retry ${retry + 1} of ${retries}:`);
    }
  }

  private async once(cell: FetchedCell, opening: Opening, log: CellLog): Promise<Findings> {
    const { shop, courier, task } = this;
    const { lease, signal } = opening;
    const output = this.keep(await shop.downloads.scratch());
    const observed = await this.observeSound(cell, opening, log, output);
    const { versions, events } = observed;
    const cases = events.get('junit')?.flatMap(([report = '', xml = '']) => junitCases(report, xml));
    const facts = {
      axes: Object.fromEntries(task.environment.toolchains.map(({ axis, label }) => [axis, label])),
      versions,
      gpus: lease?.gpus ?? [],
      findExporters: (symbol: string) => findExporters(shop.engine, cell.job(opening), symbol, signal),
    };
    const { failure, unsettled } = await findFailure({
      task,
      observed,
      log,
      facts,
      memory: memoryOf(task, shop.engine.info),
      cases,
    });
    const [hits, misses] = events.get('compile-cache')?.[0]?.map(Number) ?? [];
    return {
      kind: 'report',
      failure,
      unsettled,
      versions,
      steps: observed.steps.map(({ name, seconds, exitCode }) => ({ name, seconds, exitCode })),
      artifacts: (events.get('artifact') ?? []).map(([path = '', file = '', sha256 = '']) => ({ path, file, sha256 })),
      output: observed.outputBytes > 0 && !observed.exceeded ? await courier.uploadOutput(output) : undefined,
      compileCache: hits === undefined || misses === undefined ? undefined : { hits, misses },
      cases,
      gpus: lease?.gpus,
    };
  }

  private async observeSound(cell: FetchedCell, opening: Opening, log: CellLog, output: FileHandle): Promise<Observed> {
    const run = (values?: Opening['values']): Promise<Observed> =>
      cell.start({ ...opening, values }, (running) => observe(this.task, running, log, output));
    const observed = await run();
    if (!observed.events.has('stale-objects')) return observed;
    await log.say(
      '==> This build generated other files than the last, so its cached objects are in doubt. Building again:',
    );
    return run({ DIRECT_RECORDS: '' });
  }

  private keep<T extends { close(): Promise<void> }>(file: T): T {
    this.opened.push(file);
    return file;
  }
}
