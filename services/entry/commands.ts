import { Argument, type Command } from 'commander';
import { collect, formatOption, type Formatted, note } from '../cli/output.ts';
import { readSettings } from './settings.ts';

/** The commands that act on this machine. Each loads its services only when it is given. */
export function addMachineCommands(program: Command): void {
  program.commandsGroup('This machine:');

  program
    .command('serve')
    .description('serve the API and the page; without COMPATRIX_REDIS_URL, also a private Redis and a worker')
    .option('--port <port>', 'by default 7878')
    .option('--host <address>', 'by default 127.0.0.1')
    .option('--worker', 'run a worker in this process')
    .option('--no-worker', 'run none')
    .action(async ({ port, host, worker }: { port?: string; host?: string; worker?: boolean }) => {
      await (await import('./commands/serve.ts')).serve(readSettings({ PORT: port, HOST: host }), worker);
    });

  program
    .command('worker')
    .description("run a server's builds and tests on this machine's engine")
    .option('--name <name>', "by default the host's name")
    .option('--label <label>', 'a name for the gpu axis to choose it by; may be repeated', collect)
    .option('--slots <count>', 'how many containers to run at once')
    .action(async ({ name, label, slots }: { name?: string; label?: string[]; slots?: string }) => {
      await (
        await import('./commands/worker.ts')
      ).work(readSettings({ WORKER_NAME: name, LABELS: label?.join(), SLOTS: slots }));
    });

  program
    .command('doctor')
    .description('check this machine, and say how to mend what fails')
    .addArgument(
      new Argument('[checks...]', 'by default all').choices(['engine', 'home', 'redis', 'server', 'images', 'gpus']),
    )
    .addOption(formatOption())
    .action(async (only: string[], flags: Formatted) =>
      (await import('./commands/doctor.ts')).doctor(readSettings(), only, flags),
    );

  program
    .command('gc')
    .description('remove the toolchains, caches, stored files and logs that were used longest ago, down to a budget')
    .option('--budget <size>', 'for the engine and for the home, each; by default 50GB')
    .addOption(formatOption())
    .action(async (flags: Formatted & { budget?: string }) => {
      await (await import('./commands/upkeep.ts')).collectGarbage(readSettings({ DISK_BUDGET: flags.budget }), flags);
    });

  program
    .command('backup')
    .description("copy this home's record, also while its server runs")
    .argument('<folder>', 'a new or empty folder')
    .addOption(formatOption())
    .action(async (folder: string, flags: Formatted) =>
      (await import('./commands/upkeep.ts')).backUp(readSettings(), folder, flags),
    );

  program
    .command('bootstrap')
    .description('make the base and installer images from the Debian mirror, without a registry')
    .argument('[suites...]', 'Debian suites', ['bookworm'])
    .action(async (suites: string[]) => {
      const [{ bootstrap }, { findEngine }] = await Promise.all([
        import('../worker/bases/bootstrap.ts'),
        import('../worker/engine/find-engine.ts'),
      ]);
      await bootstrap(await findEngine(), suites, note);
    });
}
