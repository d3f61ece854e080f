import compression from 'compression';
import express, { type Express, type Request, type RequestHandler } from 'express';
import { ipKeyGenerator, rateLimit } from 'express-rate-limit';
import { limits, theLimit } from '../../../matrix/limits.ts';
import { shipped } from '../../contract/installation.ts';
import type { Api } from '../api.ts';
import { Refusal } from '../refusal.ts';
import { sendProblems } from './problem.ts';
import { routesOn, tokenOf } from './router.ts';
import { cellRoutes } from './routes/cells.ts';
import { projectRoutes } from './routes/projects.ts';
import { runRoutes } from './routes/runs.ts';
import { serviceRoutes } from './routes/service.ts';
import { submissionRoutes } from './routes/submissions.ts';
import { tokenRoutes } from './routes/tokens.ts';
import { workerRoutes } from './routes/workers.ts';

const RECHECK_MS = 5000;
const PAGE_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'";

export function createApp(api: Api): Express {
  const app = express().disable('x-powered-by').disable('etag');
  app.use(identify(api), limitRate(), refuseStrangers(api));
  // Only answers of a known length, since compressing would hold streams back; and not for our own process.
  if (!api.settings.embedded)
    app.use(
      compression({
        level: 1,
        filter: (request, response) => response.hasHeader('content-length') && compression.filter(request, response),
      }),
    );
  const route = routesOn(app);
  for (const routes of [
    workerRoutes,
    submissionRoutes,
    runRoutes,
    cellRoutes,
    projectRoutes,
    tokenRoutes,
    serviceRoutes,
  ])
    routes(route, api);
  app.use(
    express.static(shipped('dist/web'), {
      setHeaders: (response) => response.set({ 'content-security-policy': PAGE_POLICY, 'cache-control': 'no-cache' }),
    }),
  );
  app.use(({ method, path }) => {
    throw new Refusal(404, `There is no ${method} ${path}. /openapi.json lists what there is.`);
  });
  return app.use(sendProblems(api.logger));
}

function identify({ store, logger }: Api): RequestHandler {
  return (request, response, next) => {
    const started = performance.now();
    const token = store.tokens.find(secretOf(request) ?? '');
    response.locals.token = token;
    response.set({ 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' }).on('finish', () => {
      const { method, path } = request;
      const routine = method === 'GET' || /^\/v1\/(workers|attempts)\//.test(path);
      logger[routine ? 'debug' : 'info'](
        { method, path, status: response.statusCode, token: token?.name, ms: Math.round(performance.now() - started) },
        'request',
      );
    });
    next();
  };
}

function secretOf(request: Request): string | undefined {
  return /^Bearer +(\S+)/i.exec(request.get('authorization') ?? '')?.[1];
}

/** Also ends a stream whose token is revoked while it is open. */
function refuseStrangers({ store }: Api): RequestHandler {
  return (request, response, next) => {
    const secret = secretOf(request);
    if (secret === undefined) return next();
    if (!tokenOf(response)) throw new Refusal(401, 'The token is unknown or revoked.');
    const watch = setInterval(() => store.tokens.find(secret) ?? response.destroy(), RECHECK_MS).unref();
    response.on('close', () => clearInterval(watch));
    next();
  };
}

function limitRate(): RequestHandler {
  return rateLimit({
    windowMs: 60_000,
    limit: limits.requestsPerMinute,
    legacyHeaders: false,
    standardHeaders: true,
    validate: false,
    skip: (_request, response) => tokenOf(response)?.role === 'worker',
    keyGenerator: (request, response) => tokenOf(response)?.id ?? ipKeyGenerator(request.ip ?? ''),
    handler: (_request, _response, next) =>
      next(new Refusal(429, `More than ${theLimit('requestsPerMinute')} requests a minute.`)),
  });
}
