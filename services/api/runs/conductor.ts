import { readLock } from '../../../matrix/lock/lock-file.ts';
import type { KnownFailure } from '../../../matrix/spec/spec.ts';
import type { Cell } from '../../../matrix/result.ts';
import { buildTask, type Pinned, testTask } from '../../../matrix/tasks/cell-tasks.ts';
import type { Ended } from '../../../matrix/tasks/outcome.ts';
import { type BuildTask, needOf, type TestTask } from '../../../matrix/tasks/task.ts';
import { judge, packagesFailure, type Verdict, withoutVerdict } from '../../../matrix/verdict/judge.ts';
import { messageOf } from '../../contract/setup-error.ts';
import type { StoredCell } from '../record/cells.ts';
import type { Terms } from '../record/runs.ts';
import type { Store } from '../record/store.ts';
import type { Attempts } from '../scheduling/attempts.ts';
import type { Dispatcher } from '../scheduling/dispatcher.ts';
import type { Asker } from '../scheduling/open-task.ts';
import { pacer } from './pace.ts';
import { PackagesUnavailable, Pins } from './pins.ts';
import type { Resolvers } from './resolvers.ts';
import { Verifier } from './verifier.ts';

export interface Stagehands {
  store: Store;
  dispatcher: Dispatcher;
  attempts: Attempts;
  resolvers: Resolvers;
}

/**
 * Takes each pending cell of one run from its pins through its build and tests to its verdict.
 * It keeps no state of its own: after a restart it starts over, and finds its pins and tasks in the record.
 */
export class Conductor {
  private readonly pins: Pins;
  private readonly project: string;
  private readonly knownFailures: KnownFailure[];
  private readonly verifier?: Verifier;
  private readonly turn = pacer();

  constructor(
    private readonly hands: Stagehands,
    private readonly run: string,
    private readonly terms: Terms,
    private readonly signal: AbortSignal,
    private readonly onChange: () => void,
  ) {
    const { runs } = hands.store;
    const { plan, lock } = runs.inputs(run);
    const resolver = hands.resolvers.live({ ...terms, project: plan.name, signal });
    this.pins = new Pins(plan, resolver, runs.pinBook(run), lock === undefined ? undefined : readLock(lock));
    this.project = plan.name;
    this.knownFailures = plan.knownFailures;
    this.verifier = terms.verify ? new Verifier(hands.store, hands.dispatcher, plan.name) : undefined;
  }

  async conduct(): Promise<void> {
    const settle = async (cell: StoredCell): Promise<void> => {
      const { tests } = this.pins.target(cell.planned);
      const verdict = await this.verdictOn(cell).catch((error: unknown) =>
        error instanceof PackagesUnavailable
          ? judge(cell.planned, tests, this.knownFailures, packagesFailure(error.message), [])
          : withoutVerdict('error', tests, messageOf(error)),
      );
      if (!this.signal.aborted) this.save(cell, verdict);
    };
    await Promise.all(this.hands.store.cells.pending(this.run).map(settle));
  }

  private async verdictOn(cell: StoredCell): Promise<Verdict> {
    const { planned } = cell;
    const { pins } = this;
    const target = pins.target(planned);
    await this.turn();
    const [forBuild, forTests, compileCache] = await Promise.all([
      pins.of(planned, planned.build),
      Promise.all(planned.tests.map((names) => pins.of(planned, names))),
      this.compileCache(cell),
    ]);
    await this.turn();

    const onStart = (): void => this.save(cell, withoutVerdict('running', target.tests));
    const task = { ...buildTask(target, planned, forBuild), compileCache };
    const later = forTests.flatMap(({ toolchains }, index) => (target.tests[index]?.needs === 'gpu' ? [] : toolchains));
    const build = await this.hands.dispatcher.ask(task, { ...this.asker(cell, 0), later, onStart });
    await this.turn();
    const runnable = build.kind === 'report' && !build.failure ? target.tests : [];
    const output = build.kind === 'report' ? build.output : undefined;
    const testing = Promise.all(
      runnable.map((test, index) =>
        this.test(testTask(target, planned, test, forTests[index] ?? forBuild, output), {
          ...this.asker(cell, index + 1),
          onStart,
        }),
      ),
    );
    const [tests, verification] = await Promise.all([
      testing,
      this.verifier?.verify(task, build, this.asker(cell, target.tests.length + 1)),
    ]);
    return {
      ...judge(planned, target.tests, this.knownFailures, build, tests),
      ...verification,
      ...provenance(planned.labels.base ?? '', forBuild, forTests[0]),
    };
  }

  private async test(task: ReturnType<typeof testTask>, asker: Asker): Promise<Ended<TestTask>> {
    if (task.kind === 'unserved') return task;
    const reason = this.hands.attempts.unserved(needOf(task));
    return reason ? { kind: 'unserved', reason } : this.hands.dispatcher.ask(task, asker);
  }

  /** A build goes ahead without the cache if that cannot be had. */
  private async compileCache({ planned }: StoredCell): Promise<BuildTask['compileCache']> {
    const { noCache, verify, readOnlyCaches: readOnly } = this.terms;
    if (noCache || verify || !planned.compileCache) return undefined;
    return this.pins.toolchain(planned, planned.compileCache).then(
      (toolchain) => ({ toolchain, readOnly }),
      () => undefined,
    );
  }

  private asker(cell: StoredCell, index: number): Asker {
    const { noCache, verify, readOnlyCaches } = this.terms;
    const afresh = noCache === true || verify === true;
    const scope = afresh || readOnlyCaches ? this.run : undefined;
    return {
      project: this.project,
      scope,
      reuse: !afresh,
      share: !readOnlyCaches,
      slot: { cell: cell.id, index },
      signal: this.signal,
    };
  }

  private save(cell: StoredCell, verdict: Verdict): void {
    this.hands.store.cells.update(cell, verdict);
    this.onChange();
  }
}

function provenance(label: string, build: Pinned, test?: Pinned): Pick<Cell, 'toolchains' | 'source'> {
  const mounted = [...(test?.toolchains ?? []), ...build.toolchains].map(
    ({ axis, label, provider, id }) => [axis, { label, provider, id: id.slice(0, 16) }] as const,
  );
  const base = { label, provider: 'image', id: build.base.content.slice(0, 16) };
  return { toolchains: { base, ...Object.fromEntries(mounted) }, source: build.sources[0]?.digest };
}
