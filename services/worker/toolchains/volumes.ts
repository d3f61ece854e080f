import { type PinnedToolchain, toolchainVolume } from '../../../matrix/tasks/pins.ts';
import type { Mount } from '../engine/engine.ts';

export const INDEX_VOLUME = 'compatrix-package-index';

/** For the packages that several toolchains hold. Only their installs mount it. */
export const SHARED_PACKAGES: Mount = { volume: 'compatrix-shared-packages', target: '/shared' };

export function mountOf(toolchain: PinnedToolchain): Mount[] {
  const { prefix: target, contents } = toolchain;
  if (target === undefined) return [];
  return [contents ? { target, volume: toolchainVolume(toolchain) } : { target, hostPath: target }];
}
