import { canServe, hardwareFor, type Need } from '../../../matrix/tasks/need.ts';
import type { WorkerProfile } from '../../contract/resources.ts';
import type { Heartbeat } from '../../contract/worker-endpoints.ts';
import type { Database } from '../record/database.ts';

const SAVE_MS = 10_000;
const FORGET_MS = 30 * 86_400_000;

export interface KnownWorker {
  id: string;
  state: Heartbeat['state'];
  seenAt: number;
  profile: WorkerProfile;
  installed: string[];
}

/** The workers that this server has seen. */
export class Fleet {
  private readonly workers = new Map<string, KnownWorker & { savedAt: number }>();
  readonly startedAt: number = Date.now();

  constructor(
    private readonly db: Database,
    private readonly timeoutMs: number,
  ) {
    const rows = db.all<Record<'id' | 'profile' | 'installed', string> & { seen_at: number }>(
      'SELECT * FROM workers WHERE seen_at > ?',
      Date.now() - FORGET_MS,
    );
    for (const { id, profile, installed, seen_at: seenAt } of rows) {
      this.workers.set(id, {
        id,
        state: 'offline',
        seenAt,
        savedAt: 0,
        profile: JSON.parse(profile) as WorkerProfile,
        installed: JSON.parse(installed) as string[],
      });
    }
  }

  heard(id: string, { profile, state, installed }: Heartbeat): void {
    const before = this.workers.get(id);
    const worker = {
      id,
      state,
      profile,
      seenAt: Date.now(),
      savedAt: before?.savedAt ?? 0,
      installed: installed ?? before?.installed ?? [],
    };
    this.workers.set(id, worker);
    if (state === before?.state && !installed && worker.seenAt - worker.savedAt < SAVE_MS) return;
    worker.savedAt = worker.seenAt;
    this.db.run(
      'INSERT OR REPLACE INTO workers VALUES (?, ?, ?, ?, ?, ?)',
      id,
      profile.name,
      state,
      worker.seenAt,
      JSON.stringify(profile),
      JSON.stringify(worker.installed),
    );
    // A worker that has started again replaces its former self, if it can do all that that one could.
    for (const former of this.list()) {
      const sameGpus = JSON.stringify(former.profile.gpus) === JSON.stringify(profile.gpus);
      if (former.id === id || former.state !== 'offline' || former.profile.name !== profile.name || !sameGpus) continue;
      this.workers.delete(former.id);
      this.db.run('DELETE FROM workers WHERE id = ?', former.id);
    }
  }

  find(id: string): KnownWorker | undefined {
    return this.workers.get(id);
  }

  list(): KnownWorker[] {
    return [...this.workers.values()].map((worker) =>
      Date.now() - worker.seenAt > this.timeoutMs ? { ...worker, state: 'offline' } : worker,
    );
  }

  /** Those that would take a task with this need now. */
  serving(need: Need): KnownWorker[] {
    return this.list().filter(({ state, profile }) => state === 'online' && canServe(profile, need));
  }

  hardwareFor(need: Need): string[] {
    return this.serving(need).flatMap(({ profile }) => hardwareFor(profile, need));
  }

  /** When a worker with this need was last heard of, not counting the time that the server itself was away. */
  lastServed(need: Need): number | undefined {
    const times = this.list().flatMap(({ profile, seenAt }) => (canServe(profile, need) ? [seenAt] : []));
    return times.length > 0 ? Math.max(this.startedAt, ...times) : undefined;
  }
}
