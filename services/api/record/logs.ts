import { constants, createReadStream, createWriteStream, existsSync, mkdirSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Evicted } from '../../contract/resources.ts';
import type { Database } from './database.ts';

const EVICTED = '==> This log was evicted to save disk. The verdict keeps its deciding lines. Run the cell again.\n';

/** One file for each attempt. The row of one that was evicted stays, without a size. */
export class Logs {
  constructor(
    private readonly db: Database,
    private readonly folder: string,
  ) {
    mkdirSync(folder, { recursive: true });
  }

  /** Writing at an offset makes it safe for a worker to send the same part twice. */
  async write(attempt: string, start: number, data: AsyncIterable<Buffer>): Promise<void> {
    const fd = await open(this.path(attempt), constants.O_WRONLY | constants.O_CREAT);
    const file = createWriteStream('', { fd, start });
    await pipeline(data, file).finally(() =>
      this.db.run(
        'INSERT INTO logs VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET size = max(coalesce(size, 0), ?2), used_at = ?3',
        attempt,
        start + file.bytesWritten,
        Date.now(),
      ),
    );
  }

  read(attempt: string, start: number): AsyncIterable<Buffer> | Buffer[] {
    if (existsSync(this.path(attempt))) return createReadStream(this.path(attempt), { start });
    const evicted = start === 0 && this.db.one('SELECT 1 FROM logs WHERE attempt = ? AND size IS NULL', attempt);
    return evicted ? [Buffer.from(EVICTED)] : [];
  }

  /** Removes the logs that were used longest ago until the rest fit, but none that was used since `before` or is of a spared run. */
  evict(budget: number, before: number, sparedRuns: () => string[]): Evicted {
    const { total } = this.db.one<{ total: number }>('SELECT total(size) AS total FROM logs WHERE size >= 0') ?? {
      total: 0,
    };
    if (total <= budget) return { removed: 0, freed: 0, kept: total };
    return this.db.transaction(() => {
      const logs = this.db.all<{ attempt: string; size: number }>(
        `SELECT attempt, size FROM (
           SELECT attempt, size, sum(size) OVER (ORDER BY used_at, attempt) - size AS earlier FROM logs
           WHERE size >= 0 AND used_at < ? AND attempt NOT IN (
             SELECT attempt FROM cells JOIN cell_tasks ON cell = cells.id JOIN tasks ON tasks.id = task
             WHERE run IN (SELECT value FROM json_each(?)) AND attempt IS NOT NULL))
         WHERE earlier < ?`,
        before,
        JSON.stringify(sparedRuns()),
        total - budget,
      );
      for (const { attempt } of logs) this.remove(attempt);
      const freed = logs.reduce((sum, { size }) => sum + size, 0);
      return { removed: logs.length, freed, kept: total - freed };
    });
  }

  /** Its task is no longer reused, so that a new run never has a cell without a log. */
  private remove(attempt: string): void {
    this.db.run('UPDATE logs SET size = NULL WHERE attempt = ?', attempt);
    this.db.run(
      'UPDATE tasks SET reusable = 0 WHERE id = (SELECT task FROM attempts WHERE id = ?1) AND attempt = ?1',
      attempt,
    );
    rmSync(this.path(attempt), { force: true });
  }

  private path(attempt: string): string {
    return join(this.folder, `${attempt}.log`);
  }
}
