import { existsSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../../../matrix/input-error.ts';
import {
  checkedImageName,
  defaultImageName,
  imageSettings,
  withRuntimes,
} from '../../../matrix/reproduce/baked-image.ts';
import { buildContext } from '../../../matrix/reproduce/dockerfile.ts';
import { describeCombination } from '../../../matrix/result.ts';
import { type Formatted, note, printResult } from '../../cli/output.ts';
import { containerScript } from '../../contract/installation.ts';
import { FetchedCell } from '../../worker/cell/fetched-cell.ts';
import { findEngine } from '../../worker/engine/find-engine.ts';
import { Baker } from '../../worker/reproduce/bake.ts';
import { openWorkshop, untilExit } from '../../worker/workshop.ts';
import { chosenTest, withRecordedCell } from '../recorded-cell.ts';
import { readSettings, workerSettings } from '../settings.ts';

export interface ImageFlags extends Formatted {
  tag?: string;
  test?: string | true;
  dockerfile?: string;
  bake: boolean;
}

const SCRIPTS = ['bake.sh', 'install.sh', 'conda.sh'];

export async function image(typed: string, flags: ImageFlags): Promise<void> {
  const { dockerfile: folder, bake } = flags;
  const tag = flags.tag === undefined ? undefined : checkedImageName(flags.tag);
  if (!bake && folder === undefined) throw new InputError('--no-bake leaves nothing to do without --dockerfile.');
  if (folder !== undefined && existsSync(folder) && (await readdir(folder)).length > 0)
    throw new InputError(`The folder ${folder} is not empty.`);
  const settings = workerSettings(readSettings());

  await withRecordedCell(typed, async (recorded) => {
    const { build, tests, result, origin } = recorded;
    const environment = flags.test ? chosenTest(recorded, flags.test).environment : withRuntimes(build, tests);
    const name = tag ?? defaultImageName(result.project, result);
    const shop = openWorkshop(await findEngine(), settings, [], untilExit);
    const cell = await FetchedCell.fetch(shop, origin, {
      ...build,
      environment: { ...environment, sources: [], setup: undefined },
    });

    await Baker.open(shop, cell, untilExit, async (baker) => {
      const description = `${result.project} ${describeCombination(result)}`;
      const own = imageSettings(description, await baker.variables(), environment.setup);
      if (folder !== undefined) await writeContext(folder, buildContext(environment, own, settings.installerImage));
      if (!bake) return;
      note(`Baking ${description}`);
      await baker.bake(name, own);
    });
    for (const { axis, provider, prefix } of environment.toolchains) {
      if (provider === 'host')
        note(`Its ${axis} is a folder of the host, and not in the image. Run it with -v ${prefix}:${prefix}:ro.`);
    }
    const made = bake ? { image: name, id: (await shop.engine.image(name))?.id } : {};
    const dockerfile = folder && join(folder, 'Dockerfile');
    printResult(flags, { cell: result.id, ...made, dockerfile }, () => made.image ?? dockerfile ?? '');
  });
}

async function writeContext(folder: string, files: Record<string, string>): Promise<void> {
  const scripts = SCRIPTS.map((name) => [name, containerScript(name)] as const);
  for (const [name, text] of [...Object.entries(files), ...scripts]) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    // A worker gives a toolchain's files the same mode, and its script may rely on that.
    await writeFile(join(folder, name), text, { mode: name.startsWith('toolchains/') ? 0o755 : 0o644 });
  }
}
