import { clamp } from "./vec.js";

// How a body got from one known state to the next, as docs/snapshots.md describes it. These run for every body in every
// frame, so they work on the arrays of motions and make no objects.

/** One body's passage from `before[from]` to `after[to]`, `span` (s) later, of which `elapsed` has passed. */
export interface Passage {
  before: Float64Array;
  after: Float64Array;
  from: number;
  to: number;
  span: number;
  elapsed: number;
}

/** Writes the point of the cubic that has both ends' positions and velocities to `out[from]`. */
export function smoothPath({ before, after, from, to, span, elapsed }: Passage, out: Float64Array): void {
  const share = elapsed / span;
  for (let axis = 0; axis < 2; axis++) {
    const start = before[from + 2 + axis];
    const end = after[to + 2 + axis];
    const mean = (after[to + axis] - before[from + axis]) / span;
    const square = 3 * mean - 2 * start - end;
    const cube = start + end - 2 * mean;
    out[from + axis] = before[from + axis] + (start + (square + cube * share) * share) * elapsed;
    out[from + 2 + axis] = start + (end - start) * share;
  }
}

const bearing = 1.25; // Times its weight: a steadier push than this is something that it lies on.
const stray = 0.25; // Of the kick times the span; parabolas that miss by more had several impacts.

/** For a body that falls with (`pullX`, `pullY`) in m/s² unless it touches something. One bounce comes out exact. */
export function loosePath(passage: Passage, pullX: number, pullY: number, out: Float64Array): void {
  const { before, after, from, to, span, elapsed } = passage;
  const kickX = after[to + 2] - before[from + 2] - pullX * span;
  const kickY = after[to + 3] - before[from + 3] - pullY * span;
  const kickSquared = kickX * kickX + kickY * kickY;
  if (kickSquared <= (bearing * span) ** 2 * (pullX * pullX + pullY * pullY)) return smoothPath(passage, out);

  const apartX = after[to] - (after[to + 2] - (pullX * span) / 2) * span - before[from];
  const apartY = after[to + 1] - (after[to + 3] - (pullY * span) / 2) * span - before[from + 1];
  const impact = clamp(-(apartX * kickX + apartY * kickY) / kickSquared, 0, span);
  const missX = apartX + kickX * impact;
  const missY = apartY + kickY * impact;
  if (missX * missX + missY * missY > (stray * span) ** 2 * kickSquared) return smoothPath(passage, out);

  const struck = elapsed > impact;
  const known = struck ? after : before;
  const at = struck ? to : from;
  const time = struck ? elapsed - span : elapsed;
  for (let axis = 0; axis < 2; axis++) {
    const pull = axis === 0 ? pullX : pullY;
    const miss = axis === 0 ? missX : missY;
    out[from + axis] = known[at + axis] + (known[at + 2 + axis] + (pull * time) / 2) * time + (miss * time) / span;
    out[from + 2 + axis] = known[at + 2 + axis] + pull * time;
  }
}
