import type { Connect } from '../cli/connection.ts';
import { serverClient } from './server-client.ts';
import { readSettings } from './settings.ts';

export const connect: Connect = async (needs, use) => {
  const settings = readSettings();
  const home = settings.HOME;
  if (settings.URL) return use({ client: serverClient(settings.URL, settings.TOKEN), home });
  const { createLogger, withStack } = await import('./stack.ts');
  const worker = needs === 'worker';
  return withStack(
    settings,
    { embedded: true, redis: worker, worker },
    createLogger(settings, 'error'),
    ({ api, url }) =>
      use({ client: serverClient(url, api.store.tokens.admit({ name: 'local user', role: 'admin' })), home }),
  );
};
