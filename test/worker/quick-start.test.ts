import { expect, test } from 'vitest';
import { type Created, fakeEngine } from '../support/fake-engine.ts';

const cell = { image: 'i', command: ['c'], user: '1', purpose: 'build', hostname: 'cell' };
const kindOf = ({ NetworkDisabled, Labels }: Created) =>
  NetworkDisabled ? 'quick' : Labels?.compatrix === 'build' ? 'plain' : 'write';

/** An old Docker that refuses the containers for which `refuses` is true, given those that it has started. */
async function oldDocker(refuses: (kind: string, started: string[]) => boolean) {
  const started: string[] = [];
  const behave = (created: Created) =>
    refuses(kindOf(created), started) ? { refusal: 'not this one' } : (started.push(kindOf(created)), {});
  const { engine, created } = await fakeEngine(behave, ['runc'], '20.10.24');
  const start = async (more = {}) => (await engine.start({ ...cell, ...more })).remove();
  return { start, started, created };
}

test('the hosts file is written when it is absent, and again once it has been removed', async () => {
  const { start, started } = await oldDocker((kind, before) => kind === 'quick' && !before.includes('write'));
  await start();
  await start();
  expect(started.splice(0)).toEqual(['write', 'quick', 'quick']);
  await start();
  expect(started).toEqual(['write', 'quick']);
});

test('an engine that refuses the mount is not asked again', async () => {
  const { start, started, created } = await oldDocker((kind) => kind === 'quick');
  await start();
  await start();
  expect(started).toEqual(['write', 'plain', 'plain']);
  expect(created.filter(({ NetworkDisabled }) => NetworkDisabled)).toHaveLength(2);
});

test('a container that cannot start at all says why, and the next is still quick', async () => {
  let broken = true;
  const { start, started } = await oldDocker(() => broken);
  await expect(start()).rejects.toThrow('not this one');
  broken = false;
  await start();
  expect(started).toEqual(['quick']);
});

test('a container that needs a network gets one', async () => {
  const { start, started } = await oldDocker(() => false);
  await start({ network: 'host' });
  expect(started).toEqual(['plain']);
});
