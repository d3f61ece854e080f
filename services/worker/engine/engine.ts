import type { Readable, Writable } from 'node:stream';
import type { Session, SessionSpec } from './session.ts';

export interface EngineInfo {
  /** Such as "Docker 20.10.24 at unix:///var/run/docker.sock". */
  name: string;
  arch: string;
  cores: number;
  memory: number;
  /** Whether it is reached through a socket on this machine. */
  local: boolean;
  runtimes: string[];
}

export interface Image {
  id: string;
  arch: string;
  layers: string[];
  env: string[];
  /** Names with a registry's digest, under which it can be pulled again. */
  digests: string[];
}

export interface OwnImage {
  name: string;
  /** Several names may share one image, and its bytes. */
  id: string;
  bytes: number;
  /** When it last got a name, as it does whenever a run resolves it. Podman tells only when it was made. */
  taggedAt: number;
}

export type Mount = { target: string; writable?: boolean } & (
  { volume: string } | { hostPath: string } | { tmpfs: true }
);

/** What lets a container use GPUs. */
export interface Passthrough {
  devices?: string[];
  groups?: string[];
  mounts?: Mount[];
  requests?: { driver: string; ids: string[]; capabilities?: string[] }[];
  env?: Record<string, string>;
}

export interface ContainerSpec {
  image: string;
  /** Replaces the image's entry point. */
  command: string[];
  user: string;
  purpose: string;
  mounts?: Mount[];
  /** None unless one is named. */
  network?: string;
  hostname?: string;
  /** Keep root's usual capabilities. Otherwise it has none. */
  capable?: boolean;
  limits?: { memory: number; shm: number; processes: number };
  gpus?: Passthrough;
  /** Engine-wide locks. It starts once no other container holds one of them, and holds them until it is gone. */
  locks?: string[];
}

export interface Container {
  id: string;
  input: Writable;
  /** Standard output and standard error, until the container ends. */
  output: AsyncIterable<Buffer>;
  /** Its exit code, once it is gone. Rejects if the engine was lost. */
  gone: Promise<number>;
  diskUsage(): Promise<number>;
  /** Kills it and waits until it is gone. Safe to repeat, and never rejects. */
  remove(): Promise<void>;
}

export interface Volume {
  name: string;
  createdAt: number;
}

/** All that compatrix asks of a container engine. A container removes itself when it ends. */
export interface Engine {
  readonly info: EngineInfo;
  ping(): Promise<void>;
  start(spec: ContainerSpec, signal?: AbortSignal): Promise<Container>;
  enter(container: Container, spec: SessionSpec): Promise<Session>;
  /** Removes containers whose owner died between creating and starting them. */
  sweep(): Promise<void>;

  image(name: string): Promise<Image | undefined>;
  pull(name: string): Promise<void>;
  tag(image: string, name: string): Promise<void>;
  /** Makes an image from the tar of a file system. */
  importImage(tar: Readable, name: string, env?: string[]): Promise<void>;
  saveImage(name: string): Promise<Readable>;
  loadImage(tar: Readable): Promise<void>;
  /** The pinned bases, and the bases that were made by adding packages. */
  ownImages(): Promise<OwnImage[]>;
  /** Removes one name, and the image with its last name. False if a container uses it. */
  removeImage(name: string): Promise<boolean>;

  /** Only those that compatrix made. */
  volumes(): Promise<Volume[]>;
  /** False if a container uses it. */
  removeVolume(name: string): Promise<boolean>;
}
