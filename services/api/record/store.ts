import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Evicted } from '../../contract/resources.ts';
import { Answers, EVERYONE } from './answers.ts';
import { Cells } from './cells.ts';
import { Database } from './database.ts';
import { Files } from './files.ts';
import { Logs } from './logs.ts';
import { Owner } from './owner.ts';
import { Projects } from './projects.ts';
import { Runs } from './runs.ts';
import { Tasks } from './tasks.ts';
import { Tokens } from './tokens.ts';

export const DATABASE_FILE = 'compatrix.db';
/** A run's sources are last looked at while it is submitted, a little before it is recorded. */
const SUBMISSION_MS = 10 * 60_000;
/** Of the budget. With a share of their own, logs outlast the far larger outputs, and cannot crowd them out. */
const LOG_SHARE = 0.2;

/** The record: everything that a home holds for the API. */
export class Store {
  readonly db: Database;
  /** Tells this home's keys in Redis, and its caches on an engine, from those of other homes. */
  readonly id: string;
  readonly owner: Owner;
  readonly answers: Answers;
  readonly cells: Cells;
  readonly files: Files;
  readonly logs: Logs;
  readonly projects: Projects;
  readonly runs: Runs;
  readonly tasks: Tasks;
  readonly tokens: Tokens;

  constructor(readonly home: string) {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const db = (this.db = new Database(join(home, DATABASE_FILE)));
    this.id = db.one<{ id: string }>('SELECT id FROM server')?.id ?? '';
    this.owner = new Owner(join(home, 'owners'));
    this.answers = new Answers(db);
    this.cells = new Cells(db);
    this.files = new Files(db, join(home, 'files'), this.owner.folder);
    this.logs = new Logs(db, join(home, 'logs'));
    this.projects = new Projects(db);
    this.runs = new Runs(db, this.cells);
    this.tasks = new Tasks(db);
    this.tokens = new Tokens(db);
  }

  baseImage(content: string): string | undefined {
    return this.files.find(EVERYONE, this.answers.find<string>(EVERYONE, `file of ${content}`) ?? '');
  }

  async putBaseImage(content: string, tar: AsyncIterable<Uint8Array>): Promise<void> {
    this.answers.replace(EVERYONE, `file of ${content}`, await this.files.put(EVERYONE, tar));
  }

  /** Spares what was used in the last `graceMs`, and all that an unfinished run can need. Verdicts always stay. */
  evict(budget: number, graceMs: number): Evicted {
    const oldest = this.runs.oldestUnfinished();
    const before = Math.min(Date.now() - graceMs, (oldest ?? Infinity) - SUBMISSION_MS);
    const logs = this.logs.evict(budget * LOG_SHARE, before, () => this.currentRuns());
    // A run with a lock file does not touch its base until a worker asks for it.
    const files = this.files.evict(Math.max(0, budget - logs.kept), before, oldest !== undefined);
    return { removed: logs.removed + files.removed, freed: logs.freed + files.freed, kept: logs.kept + files.kept };
  }

  /** Safe while a server runs. The database goes first, so that the files which it names exist, and is named last. */
  async backUp(folder: string): Promise<void> {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const partial = join(folder, `${DATABASE_FILE}.partial`);
    this.db.run('VACUUM INTO ?', partial);
    for (const name of ['files', 'logs', 'catalog', 'admin-token'].filter((each) =>
      existsSync(join(this.home, each)),
    )) {
      await cp(join(this.home, name), join(folder, name), { recursive: true });
    }
    renameSync(partial, join(folder, DATABASE_FILE));
  }

  close(): void {
    this.owner.close();
    this.db.close();
  }

  /** Each project's newest run and its published one. */
  private currentRuns(): string[] {
    return this.projects
      .list()
      .flatMap(({ name }) => [this.runs.list({ projects: [name], limit: 1 })[0]?.id, this.runs.published(name)])
      .filter((id) => id !== undefined);
  }
}
