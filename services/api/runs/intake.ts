import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { digestOf } from '../../../matrix/digest.ts';
import { InputError } from '../../../matrix/input-error.ts';
import { type Lock, LOCK_FILE, readLock } from '../../../matrix/lock/lock-file.ts';
import { matchLock } from '../../../matrix/lock/staleness.ts';
import { makePlan, type Plan, sourcesOf } from '../../../matrix/plan/plan.ts';
import { isRemote } from '../../../matrix/spec/source.ts';
import { readSpec } from '../../../matrix/spec/spec.ts';
import { withoutVerdict } from '../../../matrix/verdict/judge.ts';
import { runOptionsSchema, type Submission, type Token } from '../../contract/resources.ts';
import { requireAllowedBases } from '../access/allowed-bases.ts';
import { requireProject } from '../access/permissions.ts';
import type { Library } from '../library.ts';
import type { RunState, Terms } from '../record/runs.ts';
import type { Store } from '../record/store.ts';
import { Refusal } from '../refusal.ts';
import type { ApiSettings } from '../settings.ts';
import type { LocalSources } from '../sources/local-sources.ts';
import type { RemoteSources } from '../sources/remote-sources.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Resolvers } from './resolvers.ts';

const RUN_ID = /^[0-9a-f]{10}$/;

/** A submission that has passed every check that needs no worker. */
export interface Examined {
  plan: Plan;
  terms: Terms;
  /** The entries of the lock file that the plan can use. */
  lock?: Lock;
}

interface Parts {
  store: Store;
  library: Library;
  settings: ApiSettings;
  local: LocalSources;
  remote: RemoteSources;
  resolvers: Resolvers;
  lifecycle: Lifecycle;
}

/** Turns submissions into runs, or refuses them before anything runs. */
export class Intake {
  constructor(private readonly parts: Parts) {}

  examine(
    { spec: text, lock: lockText, options = {} }: Submission,
    given: Token | undefined,
    staleIsFine = false,
  ): Examined {
    const {
      library: { catalog, recipes },
      remote,
      resolvers,
      settings,
    } = this.parts;
    const { spec, file } = readSpec(text, options.file);
    const token = requireProject(given, spec.name);
    const plan = file.check(() => makePlan(spec, catalog, recipes, options.skipPredicted));
    const readOnlyCaches = token.pullRequests === true;
    const terms = {
      ...options,
      admin: token.role === 'admin',
      readOnlyCaches,
      embedded: settings.embedded,
      pullRequest: readOnlyCaches || options.pullRequest,
    };
    const { usable: lock, stale = [] } = lockText === undefined ? {} : matchLock(readLock(lockText), plan);
    if (stale.length > 0 && !staleIsFine)
      throw new InputError(
        `${LOCK_FILE} is stale: ${stale.slice(0, 10).join('; ')}. Run "compatrix lock" to add what it lacks.`,
      );
    if (!terms.admin)
      requireAllowedBases(plan, lock, {
        catalog,
        globs: settings.allowedBases,
        imageOf: (content) => resolvers.imageOf(content),
      });
    for (const source of sourcesOf(plan)) if (isRemote(source)) remote.check(source, terms.admin);
    return { plan, terms, lock };
  }

  async submit(submission: Submission, token: Token | undefined, idempotencyKey?: string): Promise<string> {
    const { store, local, lifecycle } = this.parts;
    const { plan: whole, terms } = this.examine(submission, token);
    const { cells, ...plan } = whole;
    const sources = await local.pin(whole, terms);
    const requestDigest = digestOf(submission);
    const id = store.db.transaction(() => {
      const earlier = idempotencyKey === undefined ? undefined : store.runs.withKey(plan.name, idempotencyKey);
      if (earlier && earlier.requestDigest !== requestDigest)
        throw new Refusal(422, `This Idempotency-Key was used for run ${earlier.id}, with another request.`);
      const existing = earlier?.id ?? this.resume(plan.name, requestDigest);
      if (existing) return existing;
      const run = {
        id: randomBytes(5).toString('hex'),
        owner: store.owner.id,
        spec: submission.spec,
        lock: submission.lock,
        plan,
        idempotencyKey,
        requestDigest,
      };
      const baseline = this.baselineOf(plan.name, terms.baseline);
      if (terms.supersede) this.supersede(plan.name, terms);
      store.runs.insert({ ...run, terms: { ...terms, baseline } });
      for (const [name, pin] of sources) store.runs.pinBook(run.id).set(name, pin);
      cells.forEach((cell, position) =>
        store.cells.insert(run.id, position, cell, withoutVerdict('queued', plan.targets[cell.target]?.tests ?? [])),
      );
      return run.id;
    });
    lifecycle.review();
    return id;
  }

  /** Submits an earlier run's files and options again, under this token. */
  rerun({ summary, terms }: RunState, token: Token | undefined, noCache?: boolean): Promise<string> {
    const { runs } = this.parts.store;
    const options = z.object(runOptionsSchema.shape).parse(terms);
    // Running an old commit again must not put it back into the published table.
    const published = runs.state(runs.published(summary.name, terms.branch) ?? '');
    options.unpublished ||=
      published !== undefined &&
      published.summary.createdAt > summary.createdAt &&
      published.terms.commit !== terms.commit;
    const { spec, lock } = runs.inputs(summary.id);
    return this.submit({ spec, lock, options: { ...options, supersede: false, noCache } }, token);
  }

  /** With no server to recover it, a killed command's run goes on when the same command is given again. */
  private resume(project: string, requestDigest: string): string | undefined {
    const { settings, lifecycle } = this.parts;
    const orphans = lifecycle.adoptOrphans((run) => settings.embedded && run.terms.embedded && run.project === project);
    const same = orphans.find((run) => run.requestDigest === requestDigest);
    for (const { id } of orphans) if (id !== same?.id) lifecycle.cancel(id);
    return same?.id;
  }

  /** A branch that has no run yet gives no baseline, so that every failure counts. */
  private baselineOf(project: string, wanted?: string): string | undefined {
    if (wanted === undefined) return undefined;
    const { runs } = this.parts.store;
    const run = runs.state(wanted)?.summary;
    if (run?.name === project && run.status === 'finished') return run.id;
    const ofBranch = runs.published(project, wanted);
    if (!ofBranch && RUN_ID.test(wanted))
      throw new InputError(`The baseline ${wanted} is no finished run of ${project}.`);
    return ofBranch;
  }

  /** A pull request from a branch named main must not cancel main's own runs. */
  private supersede(project: string, { branch, pullRequest = false }: Terms): void {
    if (branch === undefined) throw new InputError('To supersede earlier runs, a run needs a branch.');
    for (const run of this.parts.store.runs.unfinished()) {
      if (run.project === project && run.terms.branch === branch && (run.terms.pullRequest ?? false) === pullRequest)
        this.parts.lifecycle.cancel(run.id);
    }
  }
}
