import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Api } from '../../api/api.ts';
import { note } from '../../cli/output.ts';
import type { Settings } from '../settings.ts';
import { createLogger, withStack } from '../stack.ts';
import { SERVER_FILE, untilStopped } from './worker.ts';

const TOKEN_FILE = 'admin-token';

export async function serve(settings: Settings, worker: boolean = !settings.REDIS_URL): Promise<void> {
  const logger = createLogger(settings, 'info');
  await withStack(
    settings,
    { embedded: false, redis: true, worker },
    logger,
    async ({ api, url, redis, worker: own }) => {
      const { tokens } = api.store;
      if (settings.WORKER_TOKEN)
        tokens.admit({ name: 'COMPATRIX_WORKER_TOKEN', role: 'worker' }, settings.WORKER_TOKEN);
      if (settings.ADMIN_TOKEN) tokens.admit({ name: 'COMPATRIX_ADMIN_TOKEN', role: 'admin' }, settings.ADMIN_TOKEN);
      else makeFirstToken(api);
      const card = join(settings.HOME, SERVER_FILE);
      writeFileSync(
        card,
        JSON.stringify({
          URL: url,
          REDIS_URL: redis,
          TOKEN: tokens.admit({ name: 'worker in this home', role: 'worker' }),
        }),
        { mode: 0o600 },
      );
      logger.info({ url }, 'listening');
      if (process.stderr.isTTY) note(`\nOpen ${url}/${signIn(api)}\n`);
      await untilStopped(own, logger).finally(() => rmSync(card, { force: true }));
    },
  );
}

function makeFirstToken({ store, logger }: Api): void {
  if (store.tokens.list().some(({ role }) => role === 'admin')) return;
  const { secret } = store.tokens.create({ name: 'first admin', role: 'admin' });
  const file = join(store.home, TOKEN_FILE);
  writeFileSync(file, `${secret}\n`, { mode: 0o600 });
  logger.info({ file }, 'made an admin token');
}

/** The first token's secret is in a file, and is shown only to a person at a terminal: logs are kept and passed around. */
function signIn({ store }: Api): string {
  const file = join(store.home, TOKEN_FILE);
  const secret = existsSync(file) && readFileSync(file, 'utf8').trim();
  return secret && store.tokens.find(secret) ? `#token=${secret}` : '';
}
