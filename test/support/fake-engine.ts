import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import type Docker from 'dockerode';
import express from 'express';
import { findEngine } from '../../services/worker/engine/find-engine.ts';
import { atEnd, folderWith } from './folders.ts';

export type Created = Docker.ContainerCreateOptions & { HostConfig: Docker.HostConfig };
/** What a container does: the engine refuses to start it, or it prints, emits events and ends. */
export type Behaviour = { refusal: string } | { events?: Record<string, string>; log?: string; exitCode?: number };

export function frame(text: string | Buffer, stream = 1) {
  const header = Buffer.from([stream, 0, 0, 0, 0, 0, 0, 0]);
  header.writeUInt32BE(Buffer.byteLength(text), 4);
  return Buffer.concat([header, Buffer.from(text)]);
}

/** The real client, connected to a server that speaks the part of Docker's API that starts containers. */
export async function fakeEngine(behave: (created: Created) => Behaviour, runtimes = ['runc'], Version = '28.0.0') {
  const created: Created[] = [];
  const sockets = new Map<string, Duplex>();
  const exits = new Map<string, Promise<ServerResponse>>();
  const waiters = new Map<string, (response: ServerResponse) => void>();
  const end = async (id: string, StatusCode: number) => (await exits.get(id))!.end(JSON.stringify({ StatusCode }));

  const app = express().use(express.json());
  app.get('/version', (_, res) => res.json({ Version, Arch: 'amd64', Components: [] }));
  app.get('/info', (_, res) =>
    res.json({ NCPU: 2, MemTotal: 2 ** 33, Runtimes: Object.fromEntries(runtimes.map((name) => [name, {}])) }),
  );
  app.get('/images/*name/json', (_, res) => res.json({ Id: 'image', Architecture: 'amd64', RootFS: {}, Size: 1 }));
  app.post('/containers/create', (req, res) => {
    const Id = String(created.push(req.body) - 1);
    exits.set(Id, new Promise((resolve) => waiters.set(Id, resolve)));
    res.status(201).json({ Id });
  });
  app.post('/containers/:id/wait', (req, res) => waiters.get(req.params.id)!(res.type('json')));
  app.delete('/containers/:id', (req, res) => {
    void end(req.params.id, 137);
    res.sendStatus(204);
  });
  app.put('/containers/:id/archive', (req, res) => {
    const refused = 'refusal' in behave(created[Number(req.params.id)]!);
    req.resume().on('end', () => res.sendStatus(refused ? 500 : 200));
  });
  app.post('/containers/:id/start', ({ params: { id } }, res) => {
    const behaviour = behave(created[Number(id)]!);
    if ('refusal' in behaviour) return void res.status(500).json({ message: behaviour.refusal });
    const { events = {}, log = '', exitCode = 0 } = behaviour;
    const socket = sockets.get(id)!;
    socket.once('data', (input: Buffer) => {
      const [mark] = input.toString().split('\n');
      const emitted = Object.entries(events).map(([name, text]) => `${mark}${name}\x1f${text}\0`);
      socket.end(frame(log + emitted.join('')));
      void end(id, exitCode);
    });
    res.sendStatus(204);
  });

  const path = join(folderWith(), 'engine.sock');
  const server = createServer(app).listen(path);
  server.on('upgrade', (req, socket) => {
    sockets.set(
      req.url!.split('/')[2]!,
      socket.on('error', () => undefined),
    );
    socket.write('HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n');
  });
  await once(server, 'listening');
  atEnd(() => server.close().closeAllConnections());
  return { engine: await findEngine({ DOCKER_HOST: `unix://${path}` }), created, app, path };
}
