import { containerScript } from '../../contract/installation.ts';
import { installerImage } from '../bases/images.ts';
import type { ContainerSpec, Engine } from '../engine/engine.ts';
import { runScript, type ScriptJob } from '../script.ts';
import type { ScriptOutput } from '../script-events.ts';
import type { WorkerSettings } from '../settings.ts';
import { siteFiles } from '../site.ts';

const LONGEST_MS = 2 * 3_600_000;

interface CondaJob extends Omit<ScriptJob, 'container'> {
  container: Pick<ContainerSpec, 'purpose' | 'mounts' | 'locks'>;
}

/** Runs a script in the installer image, where it can reach conda-forge. */
export async function runCondaScript(
  engine: Engine,
  settings: WorkerSettings,
  job: CondaJob,
  signal: AbortSignal,
  onOutput?: (item: ScriptOutput) => unknown,
): Promise<void> {
  const image = await installerImage(engine, settings);
  await runScript(
    engine,
    {
      ...job,
      container: { ...job.container, image: image.id, user: '0', network: settings.installNetwork },
      files: { ...job.files, ...siteFiles(), 'conda.sh': containerScript('conda.sh') },
    },
    AbortSignal.any([signal, AbortSignal.timeout(LONGEST_MS)]),
    onOutput,
  );
}
