import { describeCombination } from '../../../matrix/result.ts';
import { canServe, describeNeed, type GpuNeed } from '../../../matrix/tasks/need.ts';
import type { CellTask } from '../../../matrix/tasks/task.ts';
import { note } from '../../cli/output.ts';
import { FetchedCell } from '../../worker/cell/fetched-cell.ts';
import { stepsOf } from '../../worker/cell/kit.ts';
import { findEngine } from '../../worker/engine/find-engine.ts';
import { discoverGpus } from '../../worker/gpus/discover.ts';
import { visitCell } from '../../worker/reproduce/shell.ts';
import { openWorkshop, untilExit } from '../../worker/workshop.ts';
import { chosenTest, withRecordedCell } from '../recorded-cell.ts';
import { readSettings, workerSettings } from '../settings.ts';

export interface ShellFlags {
  test?: string | true;
}

export async function shell(typed: string, command: string[], flags: ShellFlags): Promise<number> {
  const settings = workerSettings(readSettings());
  const { shop, cell, steps, need } = await withRecordedCell(typed, async (recorded) => {
    const task: CellTask = flags.test ? chosenTest(recorded, flags.test) : recorded.build;
    const steps = { ...stepsOf(recorded.build), ...stepsOf(task) };
    if (command.length === 0 && process.stdin.isTTY) {
      note(`${describeCombination(recorded.result)}: ${task.kind === 'test' ? `test ${task.name}` : 'the build'}`);
      for (const [name, text] of Object.entries(steps)) note(`  step ${name.padEnd(9)}  ${firstLine(text)}`);
    }
    if (task.kind === 'test' && task.output === undefined && recorded.result.status !== 'passed')
      note('The build left nothing. "step configure" and "step build" run it here.');

    const engine = await findEngine();
    const wanted = task.kind === 'test' ? task.gpus : undefined;
    const { gpus = [], problems = [] } = wanted ? await discoverGpus(engine, settings) : {};
    for (const problem of problems) note(problem);
    const machine = { arch: engine.info.arch, cpu: '', labels: settings.labels, gpus: gpus.map(({ gpu }) => gpu) };
    // Any GPU of the right make is better than none, for a test that ran on another model or driver.
    const choices: GpuNeed[] = wanted ? [wanted, { count: wanted.count, vendor: wanted.vendor }] : [];
    const need = choices.find((choice) => canServe(machine, { gpus: choice }));
    if (need !== wanted)
      note(`This machine lacks ${describeNeed({ gpus: wanted })}, so the shell has ${need ? 'another' : 'no GPU'}.`);
    const shop = openWorkshop(engine, settings, gpus, untilExit);
    await shop.downloads.trim();
    return { shop, cell: await FetchedCell.fetch(shop, recorded.origin, task), steps, need };
  });
  return shop.gpus.lease(need, untilExit, (lease) =>
    visitCell(shop, cell, { command, steps, lease, signal: untilExit }),
  );
}

function firstLine(text: string): string {
  return text.trim().replace(/\n.*/s, ' ...');
}
