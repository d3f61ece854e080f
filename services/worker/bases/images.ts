import { shareWork } from '../../../matrix/memoize.ts';
import { messageOf, SetupError } from '../../contract/setup-error.ts';
import type { Engine, Image } from '../engine/engine.ts';
import type { WorkerSettings } from '../settings.ts';

/** Of the default installer image and of its stand-in. Release 2.9.0 starts a process for each package, however it is set. */
export const MICROMAMBA_RELEASE = '2.3.2';
export const BOOTSTRAPPED_INSTALLER = 'compatrix/installer:local';

export function bootstrappedBase(suite: string): string {
  return `compatrix/debian:${suite}`;
}

/** The image for compatrix's own jobs. */
export function installerImage(engine: Engine, settings: WorkerSettings): Promise<Image> {
  return obtainImage(engine, settings.installerImage, { name: BOOTSTRAPPED_INSTALLER, command: 'compatrix bootstrap' });
}

const pulling = new Map<string, Promise<Image>>();

/** The bootstrapped stand-in if there is one, or else the image itself, pulled when absent. */
export async function obtainImage(
  engine: Engine,
  name: string,
  standIn?: { name: string; command: string },
): Promise<Image & { name: string }> {
  const local = standIn && (await engine.image(standIn.name));
  if (standIn && local) return { ...local, name: standIn.name };
  const image = await shareWork(pulling, `${engine.info.name} ${name}`, async () => {
    const present = await engine.image(name);
    if (present) return present;
    await engine.pull(name).catch((error: unknown) => {
      const reason = messageOf(error).replace(/[.\s]+$/, '');
      const remedies = [
        /auth|denied/i.test(reason) && 'If it is private, run "docker login" as the user that runs the worker.',
        standIn && `Without a registry, "${standIn.command}" makes a stand-in.`,
      ];
      throw new SetupError(
        [`The image ${name} is not on the engine and could not be pulled: ${reason}.`, ...remedies]
          .filter(Boolean)
          .join(' '),
      );
    });
    const pulled = await engine.image(name);
    if (!pulled) throw new Error(`The image ${name} vanished after it was pulled.`);
    return pulled;
  });
  return { ...image, name };
}
