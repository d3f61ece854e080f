import { styleText } from 'node:util';
import { createLogUpdate } from 'log-update';
import { plainText } from '../../matrix/reports/plain-text.ts';
import { type Cell, describeCombination, isPending } from '../../matrix/result.ts';
import { markOf, marks, type Tone } from '../../matrix/table/marks.ts';
import type { RunUpdate } from '../contract/follow-run.ts';
import { cellNumber } from './lookup.ts';
import { usesColor } from './output.ts';

const BAR = 24;
const SHOWN_RUNNING = 8;
const COLORS = {
  good: 'green',
  partial: 'cyan',
  bad: 'red',
  warning: 'yellow',
  muted: 'dim',
} as const satisfies Record<Tone, string>;

/** A line for each cell as it ends. On a terminal, a bar and the running cells stay below those. */
export class Progress {
  private readonly live = process.stderr.isTTY ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  private readonly started = Date.now();
  private readonly cells = new Map<string, Cell>();
  private readonly ticker = this.live && setInterval(() => this.draw(), 1000);
  private ended = 0;

  update({ cells }: RunUpdate): void {
    const fresh = cells.filter(
      (cell) => !isPending(cell) && isPending(this.cells.get(cell.id) ?? { status: 'queued' }),
    );
    for (const cell of cells) this.cells.set(cell.id, cell);
    const lines = fresh
      .map((cell) => this.line(cell, ++this.ended))
      .filter((_, index) => fresh[index]?.status !== 'cancelled');
    if (lines.length > 0) {
      this.live?.clear();
      process.stderr.write(lines.join(''));
    }
    this.draw();
  }

  close(): void {
    clearInterval(this.ticker);
    this.live?.clear();
  }

  private line(cell: Cell, position: number): string {
    const { symbol, word, tone } = marks[markOf(cell)];
    const total = String(this.cells.size);
    const mark = `${symbol} ${word}`;
    const why = [cell.cause, cell.status === 'error' && cell.reason?.split('\n')[0], cell.reused && 'reused']
      .filter(Boolean)
      .join(', ');
    const text = plainText(`cell ${cellNumber(cell)}: ${describeCombination(cell)}${why && ` (${why})`}`);
    return `[${String(position).padStart(total.length)}/${total}] ${usesColor(process.stderr) ? styleText(COLORS[tone], mark, { validateStream: false }) : mark}  ${text}\n`;
  }

  private draw(): void {
    if (!this.live) return;
    const running = [...this.cells.values()].filter(({ status }) => status === 'running');
    const filled = Math.floor((BAR * this.ended) / (this.cells.size || 1));
    const state = running.length > 0 ? `${running.length} running` : 'resolving toolchains, or waiting for a worker';
    const bar = `${'━'.repeat(filled)}${'┄'.repeat(BAR - filled)} ${this.ended}/${this.cells.size}, ${Math.round((Date.now() - this.started) / 1000)} s, ${state}`;
    this.live(
      [
        bar,
        ...running
          .slice(0, SHOWN_RUNNING)
          .map((cell) => `  cell ${cellNumber(cell)}: ${plainText(describeCombination(cell))}`),
      ].join('\n'),
    );
  }
}
