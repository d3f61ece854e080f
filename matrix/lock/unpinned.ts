import { type Plan, toolchainsOf } from '../plan/plan.ts';
import type { Lock } from './lock-file.ts';

/** Sentences on what a lock can name but cannot bring to another machine, or keep from changing. */
export function unpinnedOf(plan: Plan, { bases }: Lock): string[] {
  const local = Object.entries(bases).flatMap(([label, { image, debs }]) => {
    if (image.includes('@')) return [];
    const why = debs
      ? 'has Debian packages that a mirror may drop, so they are recorded here and cannot be installed again'
      : 'comes from no registry';
    return [`Base ${label} ${why}. Another engine needs this very image: "docker save ${image}".`];
  });
  const folders = [...new Set(plan.cells.flatMap(toolchainsOf))].flatMap((name) => {
    const { provider, prefix } = plan.toolchains[name] ?? {};
    return provider === 'host'
      ? [`${name} is the folder ${prefix} on each worker, whose contents are not pinned.`]
      : [];
  });
  return [...local, ...folders].sort();
}
