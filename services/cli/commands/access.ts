import { type Command, Option } from 'commander';
import { InputError } from '../../../matrix/input-error.ts';
import { endpoints } from '../../contract/endpoints.ts';
import { type Role, roleSchema } from '../../contract/resources.ts';
import type { Connect } from '../connection.ts';
import { collect, formatOption, type Formatted, note, printResult } from '../output.ts';

export function addAccess(program: Command, connect: Connect): void {
  const token = program.command('token').description('make, list and revoke tokens');

  token
    .command('create')
    .description('make a token and print its secret, once')
    .argument('[name]', 'who or what it is for')
    .addOption(new Option('--role <role>').choices(roleSchema.options).default('submitter'))
    .option('--project <name>', 'limit it to this project; may be repeated', collect)
    .option('--pull-requests', 'it reads the caches but cannot write to them, and its runs are never published')
    .addOption(formatOption())
    .action(
      async (
        name: string | undefined,
        flags: Formatted & { role: Role; project?: string[]; pullRequests?: boolean },
      ) => {
        const body = {
          name: name ?? flags.role,
          role: flags.role,
          projects: flags.project,
          pullRequests: flags.pullRequests,
        };
        const made = await connect('record', ({ client }) => client.call(endpoints.createToken, { body }));
        note(`Made the ${made.role} token ${made.id}. Its secret is not shown again.`);
        printResult(flags, made, () => made.secret);
      },
    );

  token
    .command('list')
    .description('list tokens')
    .addOption(formatOption())
    .action(async (flags: Formatted) => {
      const listed = await connect('record', ({ client }) => client.call(endpoints.listTokens));
      const rows = listed.tokens.map(({ id, name, role, projects, pullRequests }) => [
        id,
        name,
        pullRequests ? `${role} (pull requests)` : role,
        projects?.join(', ') ?? 'all',
      ]);
      printResult(flags, listed, () => [['ID', 'NAME', 'ROLE', 'PROJECTS'], ...rows]);
    });

  token
    .command('revoke')
    .description('revoke a token')
    .argument('<token>', 'its id, or a name that no other token has')
    .addOption(formatOption())
    .action(async (typed: string, flags: Formatted) => {
      const revoked = await connect('record', async ({ client }) => {
        const { tokens } = await client.call(endpoints.listTokens);
        const named = tokens.some(({ id }) => id === typed) ? [] : tokens.filter(({ name }) => name === typed);
        if (named.length > 1)
          throw new InputError(
            `Several tokens are named ${typed}. Give an id: ${named.map(({ id }) => id).join(', ')}.`,
          );
        return client.call(endpoints.revokeToken, { params: { id: named[0]?.id ?? typed } });
      });
      printResult(flags, revoked, () => `Revoked ${revoked.name}.`);
    });

  program
    .command('publish')
    .description("let anyone read a project's table and badge; its logs, sources and artifacts stay private")
    .argument('<project>')
    .option('--undo', 'make them private again')
    .addOption(formatOption())
    .action(async (name: string, flags: Formatted & { undo?: boolean }) => {
      const project = await connect('record', async ({ client }) => {
        const updated = await client.call(endpoints.updateProject, { params: { name }, body: { public: !flags.undo } });
        const { runs } = await client.call(endpoints.listRuns, { query: { project: updated.name } });
        if (runs.length === 0) note(`${updated.name} has no runs yet. Is that the "name" in the matrix file?`);
        return updated;
      });
      printResult(
        flags,
        project,
        () => `The table and badge of ${project.name} are ${project.public ? 'public' : 'private'}.`,
      );
    });
}
