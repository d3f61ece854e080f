import { pipeline } from 'node:stream/promises';
import { KIT_FOLDER, WORK_FOLDER } from '../../../matrix/cell/environment-script.ts';
import { assignments } from '../../../matrix/cell/shell-text.ts';
import { containerScript } from '../../contract/installation.ts';
import type { FetchedCell } from '../cell/fetched-cell.ts';
import { memoryOf, parallelism } from '../cell/kit.ts';
import type { Session } from '../engine/session.ts';
import type { GpuLease } from '../gpus/gpu-pool.ts';
import type { Workshop } from '../workshop.ts';

const ENTER = `${KIT_FOLDER}/shell-enter.sh`;

export interface Visit {
  /** Empty for a prompt, or for a script on standard input. */
  command: string[];
  /** What `step NAME` runs. */
  steps: Record<string, string>;
  lease?: GpuLease;
  signal: AbortSignal;
}

/** Joins this process's standard streams to a shell or a command in the cell, and gives its exit code. */
export async function visitCell(shop: Workshop, cell: FetchedCell, visit: Visit): Promise<number> {
  const { command, steps, lease, signal } = visit;
  const { stdin, stdout, stderr, env } = process;
  const terminal = stdin.isTTY === true && (command.length === 0 || (stdout.isTTY && stderr.isTTY));
  const [columns, rows] = stdout.isTTY ? stdout.getWindowSize() : [80, 24];
  // The engine can size a terminal only after its program has started.
  const forTerminal = `stty rows ${rows} cols ${columns}\n${assignments({ TERM: terminalType(env.TERM) }, 'export')}`;
  const files = {
    ...Object.fromEntries(Object.entries(steps).map(([name, text]) => [`steps/${name}.sh`, `${text}\n`])),
    'shell-enter.sh': containerScript('shell-enter.sh'),
    'session.sh':
      assignments({ _work: WORK_FOLDER, _steps: Object.keys(steps).join(', ') }) + (terminal ? forTerminal : ''),
  };
  const preamble = await shop.cpu.run({ memory: memoryOf(cell.task, shop.engine.info), signal }, (jobs) =>
    Promise.resolve(parallelism(jobs)),
  );
  return cell.hold({ preamble, files, lease, signal }, async (container) => {
    const session = await shop.engine.enter(container, {
      command: terminal && command.length === 0 ? ['bash', '--rcfile', ENTER, '-i'] : ['bash', ENTER, ...command],
      terminal,
      onErrorOutput: (data) => void stderr.write(data),
    });
    await relay(session, terminal);
    signal.throwIfAborted();
    return session.exitCode();
  });
}

/** A base image describes few terminals, and nearly all of today's understand xterm's codes. */
function terminalType(own = 'dumb'): string {
  return /^(dumb|linux|vt\d+|(screen|tmux)(-256color)?)$/.test(own) ? own : 'xterm-256color';
}

async function relay(session: Session, terminal: boolean): Promise<void> {
  const { stdin, stdout } = process;
  const resize = (): void => void session.resize(stdout.rows, stdout.columns);
  if (terminal) {
    stdin.setRawMode(true);
    stdout.on('resize', resize);
  }
  stdin.pipe(session.input);
  try {
    await pipeline(session.output, stdout, { end: false });
  } finally {
    stdout.off('resize', resize);
    if (terminal) stdin.setRawMode(false);
    stdin.destroy();
  }
}
