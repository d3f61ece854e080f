import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { followSession } from '../support/docs.ts';
import { runExample } from '../support/examples.ts';
import { folderWith } from '../support/folders.ts';

describe('after the demo, the sessions in the docs', () => {
  beforeAll(() => runExample('demo').then(() => {}));

  it('enter its first cell', async () => {
    const cwd = folderWith();
    const { stdout } = await followSession('docs/reproducing.md', 'compatrix shell', { cwd });
    expect(stdout).toMatch(/release 12\.0[^]*libcudart\.so\.12 => /);
    expect(readFileSync(join(cwd, 'heat'), 'latin1').slice(1, 4)).toBe('ELF');
  });
});
