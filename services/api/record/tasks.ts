import type { Ended, Outcome, Unserved } from '../../../matrix/tasks/outcome.ts';
import type { Database } from './database.ts';

/** A place in a cell that a task fills: 0 is its build, and its tests follow. */
export interface Slot {
  cell: string;
  index: number;
}

export interface TaskRow {
  id: number;
  /** The attempt that a worker claimed last. */
  attempt?: string;
  /** The id of that worker. */
  claimant?: string;
  ended?: Ended;
}

interface Row {
  id: number;
  attempt: string | null;
  worker: string | null;
  outcome: string | null;
  claimant?: string | null;
  reused?: number;
}

const IN_SLOTS = `SELECT slot, reused, tasks.id, attempt, tasks.worker, outcome, iif(ending IS NULL, attempts.worker, NULL) AS claimant
  FROM cell_tasks JOIN tasks ON tasks.id = cell_tasks.task LEFT JOIN attempts ON attempts.id = attempt WHERE cell = ?`;

/** Tasks and their attempts. What a task consists of is not stored: its run's plan and pins say that. */
export class Tasks {
  constructor(private readonly db: Database) {}

  /** Other runs never reuse a task that is not `shared`. */
  insert(project: string | undefined, key: string, shared: boolean): number {
    this.db.run('INSERT INTO tasks (project, key, shared) VALUES (?, ?, ?)', project, key, shared);
    return this.db.one<{ id: number }>('SELECT last_insert_rowid() AS id')?.id ?? 0;
  }

  fill(slot: Slot, task: number, reused: boolean): void {
    this.db.run('INSERT OR REPLACE INTO cell_tasks VALUES (?, ?, ?, ?)', slot.cell, slot.index, task, reused);
    this.db.run(
      'UPDATE logs SET used_at = ? WHERE attempt = (SELECT attempt FROM tasks WHERE id = ?)',
      Date.now(),
      task,
    );
  }

  inSlot({ cell, index }: Slot): TaskRow | undefined {
    const row = this.db.one<Row>(`${IN_SLOTS} AND slot = ?`, cell, index);
    return row && taskOf(row);
  }

  ofCell(cell: string): (TaskRow & { slot: number })[] {
    const rows = this.db.all<Row & { slot: number }>(`${IN_SLOTS} ORDER BY slot`, cell);
    return rows.map((row) => ({ ...taskOf(row), slot: row.slot }));
  }

  /** The newest report for this key, if it may be reused: a later failure outweighs an earlier pass. */
  reusable(project: string, key: string, hardware?: string[]): (TaskRow & { output?: string }) | undefined {
    const row = this.db.one<Row & { reusable: number; output: string | null }>(
      `SELECT id, attempt, worker, outcome, reusable, output FROM tasks WHERE project = ?1 AND key = ?2 AND shared AND hardware IS NOT NULL
       AND (?3 IS NULL OR hardware IN (SELECT value FROM json_each(?3))) ORDER BY id DESC LIMIT 1`,
      project,
      key,
      hardware && JSON.stringify(hardware),
    );
    return row?.reusable ? { ...taskOf({ ...row, reused: 1 }), output: row.output ?? undefined } : undefined;
  }

  claim(task: number, attempt: string, worker: { id: string; name: string }): void {
    this.db.transaction(() => {
      this.db.run('INSERT OR IGNORE INTO attempts VALUES (?, ?, ?, ?, NULL)', attempt, task, worker.id, Date.now());
      this.db.run('UPDATE tasks SET attempt = ?, worker = ? WHERE id = ?', attempt, worker.name, task);
    });
  }

  wasOpenAt(attempt: string, time: number): boolean {
    return (
      this.db.one('SELECT 1 FROM attempts WHERE id = ? AND ending IS NULL AND claimed_at < ?', attempt, time) !==
      undefined
    );
  }

  endAttempt(attempt: string, ending: string): void {
    this.db.run('UPDATE attempts SET ending = ? WHERE id = ?', ending, attempt);
  }

  end(
    task: number,
    attempt: string,
    outcome: Outcome | Unserved,
    { reusable, hardware }: { reusable: boolean; hardware?: string },
  ): void {
    const output = outcome.kind === 'report' ? outcome.output : undefined;
    this.db.transaction(() => {
      this.endAttempt(attempt, outcome.kind);
      this.db.run(
        'UPDATE tasks SET outcome = ?, reusable = ?, hardware = ?, output = ? WHERE id = ?',
        JSON.stringify(outcome),
        reusable,
        hardware,
        output,
        task,
      );
    });
  }
}

function taskOf({ id, attempt, worker, outcome, claimant, reused }: Row): TaskRow {
  const ended =
    outcome === null
      ? undefined
      : { ...(JSON.parse(outcome) as Ended), worker: worker ?? undefined, reused: reused === 1 };
  return { id, attempt: attempt ?? undefined, claimant: claimant ?? undefined, ended };
}
