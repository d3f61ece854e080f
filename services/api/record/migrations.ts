/** The database's version is the number of these that it has had. Add to the list, and never change a released one. */
export const MIGRATIONS: string[] = [
  `
  CREATE TABLE server (id TEXT NOT NULL);
  INSERT INTO server VALUES (lower(hex(randomblob(8))));

  CREATE TABLE projects (name TEXT PRIMARY KEY, public INTEGER NOT NULL DEFAULT 0);
  CREATE TABLE tokens (id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, token TEXT NOT NULL);
  CREATE TABLE workers (id TEXT PRIMARY KEY, name TEXT NOT NULL, state TEXT NOT NULL, seen_at INTEGER NOT NULL,
    profile TEXT NOT NULL, installed TEXT NOT NULL);

  CREATE TABLE runs (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, project TEXT NOT NULL REFERENCES projects,
    owner TEXT NOT NULL, status TEXT NOT NULL, exit_code INTEGER, revision INTEGER NOT NULL DEFAULT 1,
    created_at TEXT NOT NULL, finished_at TEXT, branch TEXT, publishable INTEGER NOT NULL,
    idempotency_key TEXT, request_digest TEXT NOT NULL, terms TEXT NOT NULL, UNIQUE (project, idempotency_key));
  CREATE INDEX runs_by_project ON runs (project, seq);
  CREATE INDEX unfinished_runs ON runs (owner) WHERE finished_at IS NULL;
  CREATE TABLE run_inputs (run TEXT PRIMARY KEY REFERENCES runs (id), spec TEXT NOT NULL, lock TEXT, plan TEXT NOT NULL);
  CREATE TABLE pins (run TEXT NOT NULL REFERENCES runs (id), name TEXT NOT NULL, pin TEXT NOT NULL, PRIMARY KEY (run, name));

  CREATE TABLE cells (id TEXT PRIMARY KEY, run TEXT NOT NULL REFERENCES runs (id), position INTEGER NOT NULL,
    combination TEXT NOT NULL, status TEXT NOT NULL, revision INTEGER NOT NULL, planned TEXT NOT NULL, result TEXT NOT NULL);
  CREATE INDEX cells_by_status ON cells (run, status);
  CREATE INDEX cells_by_revision ON cells (run, revision);
  CREATE INDEX cells_by_combination ON cells (run, combination);

  CREATE TABLE tasks (id INTEGER PRIMARY KEY, project TEXT, key TEXT NOT NULL, attempt TEXT, worker TEXT,
    hardware TEXT, shared INTEGER NOT NULL, reusable INTEGER NOT NULL DEFAULT 0, output TEXT, outcome TEXT);
  CREATE INDEX tasks_by_key ON tasks (project, key);
  CREATE TABLE attempts (id TEXT PRIMARY KEY, task INTEGER NOT NULL REFERENCES tasks, worker TEXT NOT NULL,
    claimed_at INTEGER NOT NULL, ending TEXT);
  CREATE TABLE cell_tasks (cell TEXT NOT NULL REFERENCES cells, slot INTEGER NOT NULL,
    task INTEGER NOT NULL REFERENCES tasks, reused INTEGER NOT NULL, PRIMARY KEY (cell, slot));

  CREATE TABLE files (project TEXT NOT NULL, digest TEXT NOT NULL, size INTEGER NOT NULL, used_at INTEGER NOT NULL,
    PRIMARY KEY (project, digest));
  CREATE INDEX files_by_digest ON files (digest);
  CREATE TABLE answers (project TEXT NOT NULL, question TEXT NOT NULL, answer TEXT NOT NULL, PRIMARY KEY (project, question));
  `,
  `
  CREATE TABLE logs (attempt TEXT PRIMARY KEY, size INTEGER, used_at INTEGER NOT NULL);
  CREATE INDEX kept_logs ON logs (used_at, attempt, size) WHERE size >= 0;
  `,
];
