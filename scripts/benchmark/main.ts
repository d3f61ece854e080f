import { cpus } from 'node:os';
import { scale } from './scale.ts';
import { coldAndAgain, heat, noOps, openmm } from './side-by-side.ts';

const mpi = ['openmpi-4.1', 'openmpi-5.0', 'mpich-4.3'];

const rows: Record<string, () => Promise<void>> = {
  small: () => coldAndAgain(heat({ cuda: ['12.0', '12.6', '13.0'], compiler: ['gcc-12', 'gcc-14'], mpi })),
  forty: () =>
    coldAndAgain(
      heat({ cuda: ['12.0', '12.4', '12.6', '12.9', '13.0'], compiler: ['gcc-12', 'gcc-13', 'gcc-14'], mpi }),
    ),
  openmm,
  noop: noOps,
  scale,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(rows);
console.log(`${cpus().length} × ${cpus()[0]?.model}\n\n| work | baseline | compatrix | ratio |\n|---|---|---|---|`);
for (const name of wanted) await (rows[name]?.() ?? coldAndAgain(name));
