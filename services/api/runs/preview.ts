import { digestOf } from '../../../matrix/digest.ts';
import { ENV_AXIS } from '../../../matrix/env-axis.ts';
import { toolchainsOf } from '../../../matrix/plan/plan.ts';
import type { Preview } from '../../../matrix/plan/preview.ts';
import { buildTask } from '../../../matrix/tasks/cell-tasks.ts';
import { toolchainVolume } from '../../../matrix/tasks/pins.ts';
import { taskKey } from '../../../matrix/tasks/task.ts';
import { HARNESS } from '../../contract/installation.ts';
import type { Api } from '../api.ts';
import type { Examined } from './intake.ts';
import { pacer } from './pace.ts';
import { Pins } from './pins.ts';

/** What a run would do, from the record alone. */
export async function preview(
  { local, resolvers, dispatcher, fleet }: Api,
  { plan, terms, lock }: Examined,
): Promise<Preview> {
  const pins = new Pins(plan, resolvers.recorded(plan.name), await local.pin(plan, terms, true), lock);
  const volumes = new Set(fleet.list().flatMap(({ installed }) => installed));
  const installed = new Map<string, boolean>();
  const builds = new Set<string>();
  const cells: Preview['cells'] = [];
  const turn = pacer();
  for (const cell of plan.cells) {
    await turn();
    const { target, axes, predicted } = cell;
    for (const name of toolchainsOf(cell).filter((each) => !installed.has(each))) {
      const pinned = await pins.toolchain(cell, name).catch(() => undefined);
      installed.set(
        name,
        !plan.toolchains[name]?.install || (pinned !== undefined && volumes.has(toolchainVolume(pinned))),
      );
    }
    builds.add(
      digestOf([
        target,
        cell.labels.base,
        cell.build,
        Object.entries(axes).filter(([axis]) => axis.startsWith(ENV_AXIS)),
      ]),
    );
    const pinned = terms.noCache ? undefined : await pins.of(cell, cell.build).catch(() => undefined);
    const task = pinned && buildTask(pins.target(cell), cell, pinned);
    cells.push({
      target,
      axes,
      predicted,
      buildReused: task !== undefined && dispatcher.reusable(plan.name, taskKey(task, HARNESS)) !== undefined,
    });
  }
  const toolchains = Object.entries(plan.toolchains).flatMap(([name, { axis, label, provider }]) =>
    installed.has(name) ? [{ axis, label, provider, installed: installed.get(name) === true }] : [],
  );
  return { name: plan.name, cells, untested: plan.untested, builds: builds.size, toolchains };
}
