import type Docker from 'dockerode';
import type { ContainerSpec, Mount } from './engine.ts';

/** On everything that compatrix makes. On a container, its value is the purpose. */
export const LABEL = 'compatrix';

export function lockLabel(lock: string): string {
  return `${LABEL}.lock.${lock}`;
}

/** Given a file on the engine's host to stand for /etc/hosts, the engine sets up no network at all. */
export function createOptions(spec: ContainerSpec, owner: string, hostsFile?: string): Docker.ContainerCreateOptions {
  const { gpus = {}, limits, hostname } = spec;
  const [program = '', ...args] = spec.command;
  // NVIDIA's images ask for every GPU, and get them wherever NVIDIA's runtime is the default.
  const env = { NVIDIA_VISIBLE_DEVICES: 'void', ...gpus.env };
  const hosts = hostsFile ? [{ hostPath: hostsFile, target: '/etc/hosts' }] : [];
  return {
    Image: spec.image,
    Entrypoint: [program],
    Cmd: args,
    User: spec.user,
    WorkingDir: '/',
    Hostname: hostname,
    NetworkDisabled: hostsFile !== undefined,
    Env: Object.entries(env).map((pair) => pair.join('=')),
    Labels: {
      [LABEL]: spec.purpose,
      [`${LABEL}.owner`]: owner,
      ...Object.fromEntries((spec.locks ?? []).map((lock) => [lockLabel(lock), ''])),
    },
    Healthcheck: { Test: ['NONE'] },
    OpenStdin: true,
    StdinOnce: true,
    AttachStdin: true,
    AttachStdout: true,
    AttachStderr: true,
    HostConfig: {
      AutoRemove: true,
      // The scripts rely on being process 1.
      Init: false,
      LogConfig: { Type: 'none', Config: {} },
      NetworkMode: spec.network ?? 'none',
      ExtraHosts: hostname ? [`${hostname}:127.0.0.1`] : [],
      CapDrop: spec.capable ? [] : ['ALL'],
      SecurityOpt: ['no-new-privileges'],
      Mounts: [...(spec.mounts ?? []), ...(gpus.mounts ?? []), ...hosts].map(mountSettings),
      Ulimits: [{ Name: 'core', Soft: 0, Hard: 0 }],
      Memory: limits?.memory,
      MemorySwap: limits?.memory,
      ShmSize: limits?.shm,
      PidsLimit: limits?.processes,
      GroupAdd: gpus.groups,
      Devices: gpus.devices?.map((path) => ({ PathOnHost: path, PathInContainer: path, CgroupPermissions: 'rw' })),
      DeviceRequests: gpus.requests?.map(({ driver, ids, capabilities }) => ({
        Driver: driver,
        DeviceIDs: ids,
        Capabilities: capabilities && [capabilities],
      })),
    },
  };
}

function mountSettings(mount: Mount): Docker.MountSettings {
  const place = { Target: mount.target, ReadOnly: !mount.writable };
  if ('hostPath' in mount) return { ...place, Type: 'bind', Source: mount.hostPath };
  // The size is only a cap. The memory that is used counts toward the container's limit.
  if ('tmpfs' in mount)
    return { ...place, Type: 'tmpfs', Source: '', TmpfsOptions: { Mode: 0o1777, SizeBytes: 2 ** 32 } };
  const VolumeOptions = { NoCopy: true, Labels: { [LABEL]: '' } } as unknown as Docker.MountSettings['VolumeOptions'];
  return { ...place, Type: 'volume', Source: mount.volume, VolumeOptions };
}
