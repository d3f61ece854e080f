import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { reproductionSchema } from '../../matrix/result.ts';
import { loadLibrary } from '../../services/api/library.ts';
import { findMatrixFile } from '../../services/cli/matrix-file.ts';
import { createProgram } from '../../services/cli/program.ts';
import { endpoints } from '../../services/contract/endpoints.ts';
import { addCellCommands } from '../../services/entry/cell-commands.ts';
import { addMachineCommands } from '../../services/entry/commands.ts';
import { settingsSchema } from '../../services/entry/settings.ts';
import { compatrix } from '../support/cli.ts';
import { followSession } from '../support/docs.ts';
import { checkout, folderWith } from '../support/folders.ts';
import { planOf } from '../support/plans.ts';

const names = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(join(checkout, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const pages = new Map(names.map((name) => [name, readFileSync(join(checkout, name), 'utf8')]));
const found = (pattern: RegExp) =>
  [...pages].flatMap(([page, text]) => [...text.matchAll(pattern)].map((match) => ({ page, text: match[1]! })));

const sessions = found(/```sh\n([^]*?)```/g);

/** A part of a matrix file, with the least that makes it whole. */
function completed(text: string, block: object) {
  const rest = { name: 'example', matrix: '{ cuda: 12.6 }', targets: '{ a: { tests: [{ run: ./a, needs: gpu }] } }' };
  return Object.entries(rest).reduce(
    (whole, [key, value]) => (key in block ? whole : `${whole}${key}: ${value}\n`),
    text,
  );
}

describe('the docs', () => {
  it('link and point only to files that exist, and the README lists every page', () => {
    const links = found(/\]\((?!https?:|#)([^)#]+)/g).map(({ page, text }) => join(dirname(page), text));
    const paths = found(/`((?:matrix|services|images|scripts|examples|test)\/[\w./-]+)`/g).map(({ text }) => text);
    expect([...links, ...paths].filter((path) => !path.includes('NAME') && !existsSync(join(checkout, path)))).toEqual(
      [],
    );
    expect(names.slice(1).filter((name) => !pages.get('README.md')!.includes(`(${name})`))).toEqual([]);
  });

  it('show only YAML that compatrix reads or writes', () => {
    const blocks = found(/```yaml\n([^]*?)```/g).filter(({ page }) => page !== 'docs/ci.md');
    expect(blocks.length).toBeGreaterThan(6);
    for (const { page, text } of blocks) {
      const block = parse(text);
      if (Array.isArray(block)) reproductionSchema.shape.differences.parse(block);
      else if (block.toolchains) loadLibrary([folderWith({ 'site.yaml': text, 'build-mpich.sh': '' })]);
      else expect(planOf(completed(text, block)).cells.length, page).toBeGreaterThan(0);
    }
  });

  it('run only examples that can be planned', () => {
    const paths = found(/compatrix run (examples\/\S+)/g).map(({ text }) => join(checkout, text));
    expect(paths.length).toBeGreaterThan(5);
    for (const path of paths)
      expect(planOf(readFileSync(findMatrixFile(path) ?? path, 'utf8')).cells.length, path).toBeGreaterThan(0);
  });

  it('give commands only the options that they have', () => {
    const program = createProgram(() => Promise.reject(new Error('Nothing is run.')));
    for (const add of [addMachineCommands, addCellCommands]) add(program);
    const lines = [
      ...found(/`compatrix ([a-z][^`\n]*)`/g),
      ...sessions.flatMap(({ page, text }) =>
        [...text.matchAll(/(?:^| )compatrix ([a-z][^#\n]*)/gm)].map((match) => ({ page, text: match[1]! })),
      ),
    ];
    expect(lines.length).toBeGreaterThan(60);
    const wrong = lines.filter(({ text }) => {
      const words = text.split(' -- ')[0]!.split(/[ =]+/);
      const top = program.commands.find((each) => each.name() === words[0]);
      const command = top?.commands.find((each) => each.name() === words[1]) ?? top;
      const options = command?.options.flatMap(({ long, short }) => [long, short]);
      return !options || words.some((word) => /^--?[a-z]/.test(word) && word !== '--help' && !options.includes(word));
    });
    expect(wrong).toEqual([]);
  });

  it('list every setting and command, and only endpoints that exist', async () => {
    expect(
      Object.keys(settingsSchema.shape).filter(
        (name) => !pages.get('docs/settings.md')!.includes(`\`COMPATRIX_${name}\``),
      ),
    ).toEqual([]);
    const commands = [...(await compatrix(['--help'])).stdout.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
    expect(commands).toContain('run');
    expect(
      commands.filter((name) => name !== 'help' && !new RegExp(`\`${name}[ \`]`).test(pages.get('docs/cli.md')!)),
    ).toEqual([]);
    const routes: string[] = Object.values(endpoints).map(({ route }) => route);
    expect(
      found(/`((?:GET|POST|PUT|DELETE) \/[^`?]*)/g).filter(
        ({ page, text }) => page === 'docs/api.md' && !routes.includes(text),
      ),
    ).toEqual([]);
  });
});

describe('the session in the docs', { timeout: 120_000 }, () => {
  it('on tokens makes, lists and revokes them, and publishes', async () => {
    const { stdout, stderr } = await followSession('docs/operations.md', 'token list');
    expect(stdout).toMatch(
      /^(cpx_\S+\n){3}[^]*submitter \(pull requests\) +solver\n[^]*Revoked solver-prs.\n.* are public/,
    );
    expect(stderr).toContain('solver has no runs yet');
  });

  it('on diagnosis explains a log in both forms', async () => {
    const cwd = folderWith({ 'build.log': 'a.c:1:10: fatal error: mpi.h: No such file or directory\n' });
    const { stdout } = await followSession('docs/diagnosis.md', 'compatrix diagnose', { cwd });
    expect(stdout).toMatch(/^header-not-found[^]*"cause": ?"header-not-found"/);
  });
});
