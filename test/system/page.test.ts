import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import express from 'express';
import type { Locator, Page } from 'playwright-core';
import { afterEach, expect, test } from 'vitest';
import { packFiles } from '../../services/worker/script.ts';
import { gpu, report, scriptedWorker, startApi } from '../support/api.ts';
import { atEnd } from '../support/folders.ts';
import { decidingText, failWithLog, largeSpec, linkFailure, show, startBrowser, writeLog } from '../web/browser.ts';

const markup = '<img src=x onerror=alert(1)>';
let release = () => {};
const [server, browser] = await Promise.all([startApi(), startBrowser()]);
await scriptedWorker(
  server,
  async (task, attempt) => {
    if (task.kind === 'test') return report({ gpus: task.gpus && [gpu] });
    const { MPI, SIZE } = task.environment.variables;
    if (task.build === 'flood') return failWithLog(attempt, 660_000, 500_000);
    if (task.build === 'garble') {
      await writeLog(attempt, Buffer.concat([Buffer.from(`${markup}\n`), Buffer.from([0, 0xff, 7])]));
      return linkFailure(1, markup);
    }
    if (task.build === 'wait') {
      const released = new Promise<void>((resolve) => (release = resolve));
      await writeLog(attempt, 'first\n');
      await released;
      await writeLog(attempt, 'second\n', 6);
    }
    if (task.build === `break ${MPI}` && SIZE === 'large') return failWithLog(attempt, 900, 400);
    return report({ versions: { glibc: '2.36' } });
  },
  { gpus: [gpu] },
);

const solver = (build: string) => ({
  name: 'solver',
  matrix: { 'env.SIZE': ['small', 'large'], 'env.MPI': ['openmpi', 'mpich'] },
  targets: { solver: { build, tests: [{ name: 'smoke', run: './solver', needs: 'gpu' }] } },
});
const single = (name: string, build: string, value = 'x') => ({
  name,
  matrix: { 'env.X': [value] },
  targets: { solver: { build } },
});
const before = await server.run(solver('break mpich'));
const after = await server.run(solver('break openmpi'), { commit: 'abc123', branch: 'main' });
const page = await browser.visit(`${server.url}/#token=${server.token}`);

const link = (name: string) => page.getByRole('link', { name, exact: true });
const button = (name: string, on: Page = page) => on.getByRole('button', { name, exact: true });
const squares = () => page.getByRole('gridcell').allTextContents();
const panel = page.getByRole('complementary');
const soon = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 20_000 });
const inView = (found: Locator) =>
  found.evaluate((element) => {
    const { left, top, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 10, top + height / 2));
  });

afterEach(() => expect(browser.complaints.splice(0)).toEqual([]));

test("a link's token signs in, leaves the address bar and outlasts a reload and a bad link", async () => {
  expect(page.url()).toBe(`${server.url}/#/`);
  await page.reload();
  await link('solver').waitFor();
  await page.goto(`${server.url}/#token=wrong`);
  await page.getByText('The token is unknown or revoked.').waitFor();
  await page.reload();
  await button('Sign out').waitFor();
});

test('a project shows its newest table under its findings, and the layout and filters are in the URL', async () => {
  await link('solver').click();
  await soon(squares).toEqual(['★ GPU', '★ GPU', '✗ link', '★ GPU']);
  expect(await page.getByLabel('Findings').innerText()).toMatch(/bindings are missing.*MPI=openmpi/s);
  await button('Remove env.SIZE').click();
  await soon(squares).toEqual(['✗1★1', '★2']);
  await page.getByRole('gridcell').first().click();
  await panel.getByRole('heading', { name: '1 failed, 1 passed on GPU' }).waitFor();
  await link('Close').click();
  await page.getByLabel('Add to rows').selectOption('version:glibc');
  await page.getByRole('rowheader', { name: '2.36' }).waitFor();
  await page.getByLabel('Only env.MPI').selectOption({ label: 'mpich' });
  await page.reload();
  await soon(squares).toEqual(['★2']);
});

test('the keyboard opens a cell at its deciding line, and Escape returns to the table', async () => {
  await show(page, `runs/${after.id}`);
  await page.getByRole('heading', { name: after.id }).waitFor();
  await page.getByRole('grid').press('ArrowDown');
  await page.keyboard.press('Enter');
  await soon(() => inView(panel.locator('[data-line="400"]', { hasText: decidingText }))).toBe(true);
  const broken = after.cells.find(({ status }) => status === 'failed');
  for (const text of ['failed at link', 'Use the C API.', '1 min 15 s', `compatrix shell ${broken?.id}`]) {
    expect(await panel.innerText()).toContain(text);
  }
  await panel.getByLabel('History').getByText('passed').waitFor();
  await page.keyboard.press('Escape');
  await panel.waitFor({ state: 'detached' });
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await panel.getByText(`${gpu.model} (driver ${gpu.driver})`).waitFor();
});

test('a comparison names what broke and what was fixed', async () => {
  await show(page, `runs/${after.id}`);
  await link('Compare').click();
  await soon(() => page.getByRole('table', { name: 'Regressions' }).innerText()).toContain('openmpi');
  expect(await page.getByRole('table', { name: 'Fixes' }).innerText()).toContain('mpich');
  expect(await page.getByRole('combobox', { name: 'Baseline' }).inputValue()).toBe(before.id);
  expect(await page.getByRole('gridcell', { selected: true }).count()).toBe(4);
});

test('the form points at a mistake, previews the plan and starts a run, whose log and table are live', async () => {
  await link('New run').click();
  await button('Preview plan').click();
  await page.getByRole('heading', { name: 'Plan for first-matrix' }).waitFor();
  const spec = 'name: My Solver\nmatrix:\n  env.X: [1]\ntargets:\n  solver: {build: wait}\n';
  await page.getByLabel('Matrix file').fill(spec.replace('env.X', 'cudda'));
  await button('Preview plan').click();
  await soon(() => page.getByRole('alert').innerText()).toMatch(/Line 3.*cuda/);
  await page.getByLabel('Matrix file').fill(spec);
  const archive = { name: 'solver.tar', mimeType: 'application/x-tar', buffer: await packFiles({ 'a.c': '' }) };
  await page.getByLabel('Archive').setInputFiles(archive);
  await button('Preview plan').click();
  await page.getByText('1 cell from 1 build').waitFor();
  await button('Start run').click();
  await page.getByRole('gridcell', { name: 'running' }).click();
  await panel.getByText('first').waitFor();
  release();
  await panel.getByText('second').waitFor();
  await soon(squares).toEqual(['○ built']);
});

test("an edited matrix keeps its run's sources", async () => {
  const run = await server.run(single('edited', 'make'));
  await show(page, `runs/${run.id}`);
  await link('Edit matrix').click();
  await soon(() => page.getByLabel('Matrix file').inputValue()).toContain('edited');
  await page.getByLabel('Matrix file').fill(JSON.stringify(single('edited', 'make', 'y')));
  await button('Start run').click();
  await soon(squares).toEqual(['○ built']);
});

test('a run can be cancelled and run again', async () => {
  const run = await server.submit(single('slow', 'wait'));
  await show(page, `runs/${run.id}`);
  await soon(squares).toEqual(['▸ running']);
  await button('Cancel run').click();
  await soon(squares).toEqual(['− cancelled']);
  release();
  await button('Run again').click();
  await page.getByRole('gridcell', { name: 'running' }).click();
  await panel.getByText('first').waitFor();
  release();
  await soon(squares).toEqual(['○ built']);
  expect(page.url()).not.toContain(run.id);
});

test('the workers show with their GPUs', async () => {
  await link('Workers').click();
  await soon(() => page.getByRole('table', { name: 'Workers' }).innerText()).toMatch(/scripted\s+online.*H100/s);
});

test('markup and control bytes in names and logs stay text', async () => {
  const run = await server.run(single('garbled', 'garble', markup), { branch: markup });
  await show(page, `runs/${run.id}?cell=${run.cells[0].id}`);
  await soon(() => panel.locator('[data-line]').allTextContents()).toEqual([markup, '\ufffd'.repeat(3)]);
  expect(await page.locator('img').count()).toBe(0);
});

test('a visitor sees a public table and no log: behind a prefix, on a phone, in the dark', async () => {
  const proxy = express()
    .use('/lab/compatrix', (incoming, outgoing) => {
      const { method, headers } = incoming;
      const forward = request(server.url + incoming.url, { method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
      );
      incoming.pipe(forward.on('error', () => outgoing.destroy()));
    })
    .listen(0, '127.0.0.1');
  atEnd(() => proxy.close().closeAllConnections());
  await once(proxy, 'listening');
  await show(page, 'projects/solver');
  await button('Make public').click();
  await button('Make private').waitFor();

  const { port } = proxy.address() as { port: number };
  const phone = await browser.visit(`http://127.0.0.1:${port}/lab/compatrix/#/projects/solver`, {
    viewport: { width: 360, height: 700 },
    colorScheme: 'dark',
  });
  await phone.getByRole('gridcell', { name: 'failed' }).waitFor();
  expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(await phone.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(21, 23, 26)');
  await phone.getByRole('gridcell', { name: 'failed' }).click();
  await phone.getByText('to see the log').waitFor();

  await show(phone, `runs/${after.id}`);
  await phone.getByLabel('Token').fill(server.tokenFor({ role: 'viewer' }));
  await button('Sign in', phone).click();
  const [download] = await Promise.all([phone.waitForEvent('download'), button('CSV', phone).click()]);
  expect(await readFile(await download.path(), 'utf8')).toContain('mpi-cxx-bindings-missing');
  expect(await button('Run again', phone).count()).toBe(0);
  await button('Sign out', phone).click();
  expect(await phone.evaluate(() => localStorage.length)).toBe(0);
  await phone.close();
});

test('a run or a page that does not exist says so', async () => {
  await show(page, 'runs/nothing');
  await soon(() => page.getByRole('alert').innerText()).toContain('nothing');
  await show(page, 'nowhere');
  await page.getByText('There is no such page').waitFor();
});

test('a 50 MB log opens at its deciding line, draws only what is in view, and can be searched', async () => {
  const run = await server.run(single('flood', 'flood'));
  await show(page, `runs/${run.id}?cell=${run.cells[0].id}`);
  await panel.getByText(/^660,?000 lines$/).waitFor();
  await soon(() => inView(panel.locator('[data-line="500000"]', { hasText: decidingText }))).toBe(true);
  expect(await panel.locator('[data-line]').count()).toBeLessThan(100);
  await page.getByLabel('Find in the log').fill('stop.');
  await page.keyboard.press('Enter');
  await soon(() => inView(panel.locator('[data-line="660000"]'))).toBe(true);
});

test('a table of 10,000 cells draws only what is in view, and the keyboard reaches its last square', async () => {
  const idle = await startApi();
  const run = await idle.submit(largeSpec('large', 100));
  const large = await browser.visit(`${idle.url}/#token=${idle.token}`);
  await show(large, `runs/${run.id}?rows=env.A,env.B&columns=env.C`);
  await large.getByText('No worker is online').waitFor();
  await large.locator('.grid').press('Control+End');
  await soon(() => inView(large.locator('[aria-label^="9, 9, 99:"]'))).toBe(true);
  expect(await large.locator('.square').count()).toBeLessThan(1500);
});
