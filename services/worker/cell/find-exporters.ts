import { containerScript } from '../../contract/installation.ts';
import type { Engine } from '../engine/engine.ts';
import { runScript, type ScriptJob } from '../script.ts';

const LOOKUP_MS = 20_000;

/** The libraries in a cell's environment that export a symbol. It only sharpens advice, so a failure finds none. */
export async function findExporters(
  engine: Engine,
  cell: ScriptJob,
  symbol: string,
  signal: AbortSignal,
): Promise<string[]> {
  const job = {
    container: { ...cell.container, purpose: 'Looking for a symbol', gpus: undefined, locks: undefined },
    script: 'look-up.sh',
    values: { SYMBOL: symbol },
    files: { ...cell.files, 'find-symbol.sh': containerScript('find-symbol.sh') },
  };
  const events = await runScript(engine, job, AbortSignal.any([signal, AbortSignal.timeout(LOOKUP_MS)])).catch(
    () => undefined,
  );
  return (events?.get('libraries') ?? '').split('\n').filter((line) => line.startsWith('/'));
}
