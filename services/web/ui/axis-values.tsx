import type { VNode } from 'preact';
import type { Axes } from '../../../matrix/result.ts';
import { visible } from '../../../matrix/table/dimensions.ts';

export function AxisValues({ axes }: { axes: Axes }): VNode {
  return (
    <span class="axis-values">
      {Object.entries(axes).map(([axis, value]) => (
        <span>
          <span class="muted">{axis}</span> {visible(value)}{' '}
        </span>
      ))}
    </span>
  );
}
