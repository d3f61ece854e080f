import { CELL_USER } from '../../../matrix/cell/environment-script.ts';
import type { ShellValues } from '../../../matrix/cell/shell-text.ts';
import type { ContainerSpec, Engine, Passthrough } from '../engine/engine.ts';
import { runScript } from '../script.ts';

const HOST = '/host';
/** A driver that is not kept loaded takes seconds to wake each GPU. */
const SCRIPT_MS = 120_000;

export interface Host {
  /** The GPU device nodes, each with the group that it takes to open it, if any. */
  nodes: Map<string, string | undefined>;
  renderNodes: { node: string; vendor: string; device: string; address: string; driver: string; model: string }[];
  nvidia: { driver?: string; libraries: string[]; smi?: string };
}

/** Learns about the engine's host through containers, since the worker may share no file system with it. */
export class Scout {
  private surveyed?: Promise<Host>;

  constructor(
    private readonly engine: Engine,
    private readonly image: string,
  ) {}

  /** Runs a script with no more rights than a cell has. Gives its events. */
  run(
    script: string,
    values: ShellValues,
    more: Pick<ContainerSpec, 'purpose' | 'gpus' | 'mounts'>,
  ): Promise<Map<string, string>> {
    const container = { ...more, image: this.image, user: CELL_USER };
    return runScript(this.engine, { container, script, values }, AbortSignal.timeout(SCRIPT_MS));
  }

  host(): Promise<Host> {
    const container = { purpose: 'Looking for GPUs', mounts: [{ hostPath: '/', target: HOST }] };
    return (this.surveyed ??= this.run('gpu-survey.sh', { HOST }, container).then(readSurvey));
  }
}

/** Lets an unprivileged user open these nodes. */
export function passNodes({ nodes }: Host, devices: string[]): Passthrough {
  return { devices, groups: [...new Set(devices.flatMap((node) => nodes.get(node) ?? []))] };
}

function readSurvey(events: Map<string, string>): Host {
  const lines = (name: string): string[] => (events.get(name) ?? '').split('\n').filter(Boolean);
  const rows = (name: string): string[][] => lines(name).map((line) => line.split(' '));
  return {
    nodes: new Map(
      rows('nodes').map(([node = '', group, mode = '']) => [node, /[67]$/.test(mode) ? undefined : group]),
    ),
    renderNodes: rows('render').map(([node = '', vendor = '', device = '', address = '', driver = '', ...model]) => ({
      node,
      vendor,
      device,
      address,
      driver,
      model: model.join(' ').trim(),
    })),
    nvidia: { driver: events.get('driver'), libraries: lines('libraries'), smi: events.get('nvidia-smi') },
  };
}
