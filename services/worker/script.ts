import { randomUUID } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pack } from 'tar-stream';
import { KIT_FOLDER, SOURCE_DATE_EPOCH } from '../../matrix/cell/environment-script.ts';
import { assignments, type ShellValues } from '../../matrix/cell/shell-text.ts';
import { fileChunks } from '../contract/file-chunks.ts';
import { containerScript } from '../contract/installation.ts';
import type { Container, ContainerSpec, Engine } from './engine/engine.ts';
import { readScriptOutput, type ScriptOutput } from './script-events.ts';

export interface Archive {
  folder: string;
  file: FileHandle;
  /** Where the container finds it, in place of being sent it. */
  mount?: { volume: string; target: string };
}

/** A script of images/scripts to run in a container. All that it needs travels over standard input. */
export interface ScriptJob {
  container: Omit<ContainerSpec, 'command'>;
  script: string;
  values?: ShellValues;
  /** More files for the kit folder, by relative path. */
  files?: Record<string, string>;
  archives?: Archive[];
  /** For the script itself to read. */
  input?: AsyncIterable<Buffer>;
}

export interface RunningScript {
  container: Container;
  output: AsyncIterableIterator<ScriptOutput>;
}

/** Starts the job, hands it to `use`, and leaves no container behind. */
export async function withScript<T>(
  engine: Engine,
  job: ScriptJob,
  signal: AbortSignal,
  use: (running: RunningScript) => Promise<T>,
): Promise<T> {
  const mark = `\x1e${randomUUID()}`;
  // With -p, bash ignores the image's BASH_ENV and exported functions.
  const command = ['bash', '-p', '-c', containerScript('boot.sh'), 'compatrix'];
  const container = await engine.start({ ...job.container, command }, signal);
  const stop = (): void => void container.remove();
  const input = Readable.from(inputOf(job, mark), { objectMode: false }).on('error', stop);
  signal.addEventListener('abort', stop);
  try {
    signal.throwIfAborted();
    input.pipe(container.input, { end: false });
    return await use({ container, output: readScriptOutput(container.output, Buffer.from(mark)) });
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener('abort', stop);
    input.destroy();
    await container.remove();
  }
}

const LOG_TAIL_BYTES = 4000;

/** Runs one of our own scripts to its end, and gives the first field of each event. It is a fault if it fails. */
export function runScript(
  engine: Engine,
  job: ScriptJob,
  signal: AbortSignal,
  onOutput?: (item: ScriptOutput) => unknown,
): Promise<Map<string, string>> {
  return withScript(engine, job, signal, async ({ container, output }) => {
    const events = new Map<string, string>();
    let tail = Buffer.alloc(0);
    for await (const item of output) {
      if (item.kind === 'event') events.set(item.name, item.fields[0] ?? '');
      else if (item.kind === 'log') tail = Buffer.concat([tail, item.data]).subarray(-LOG_TAIL_BYTES);
      await onOutput?.(item);
    }
    const log = tail.toString().trim();
    const exitCode = await container.gone;
    if (exitCode !== 0) throw new Error(`${job.container.purpose} failed with exit code ${exitCode}: ${log}`);
    return events;
  });
}

export function packFiles(files: Record<string, string | Buffer>): Promise<Buffer> {
  const archive = pack();
  for (const [name, text] of Object.entries(files))
    archive.entry({ name, mode: 0o755, mtime: new Date(SOURCE_DATE_EPOCH * 1000) }, text);
  archive.finalize();
  return buffer(archive);
}

async function* inputOf(
  { script, values = {}, files, archives = [], input }: ScriptJob,
  mark: string,
): AsyncGenerator<string | Buffer> {
  const kit = await packFiles({ ...files, 'job.sh': assignments(values), 'main.sh': containerScript(script) });
  yield `${mark}\n${kit.length} ${KIT_FOLDER}\n`;
  yield kit;
  for (const { folder, file, mount } of archives) {
    yield `${mount?.target ?? (await file.stat()).size} ${folder}\n`;
    if (!mount) yield* fileChunks(file);
  }
  yield '\n';
  if (input) yield* input;
}
