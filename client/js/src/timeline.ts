import { clamp } from "./vec.js";
import { loosePath, smoothPath, type Passage } from "./paths.js";
import { routesBetween } from "./routes.js";
import type { World } from "./world.js";

/** How long (s) a body is carried on in a straight line past the last news of it. */
const maxExtrapolation = 0.1;

/** The latest time for which a snapshot tells anything. Nothing is guessed past a world that stands still. */
export const horizonOf = ({ time, clockSpeed }: World): number => (clockSpeed === 0 ? time : time + maxExtrapolation);

const usefulPast = 1.5; // s
const maxSnapshots = 256;

/** The recent snapshots of one epoch, and the motion between them. */
export class Timeline {
  private readonly snapshots: World[];

  constructor(first: World) {
    this.snapshots = [first];
  }

  get newest(): World {
    return this.snapshots[this.snapshots.length - 1];
  }

  add(snapshot: World): void {
    const { snapshots } = this;
    // While the world stands still, one that says nothing new would only push the past out.
    if (snapshots.length > 1 && snapshots[snapshots.length - 2].time === snapshot.time) snapshots.pop();
    snapshots.push(snapshot);
    while (snapshots.length > maxSnapshots || snapshot.time - snapshots[1].time > usefulPast) snapshots.shift();
  }

  sample(wanted: number): World {
    const time = clamp(wanted, this.snapshots[0].time, horizonOf(this.newest));
    let index = this.snapshots.length - 1;
    while (this.snapshots[index].time > time) index--;
    const earlier = this.snapshots[index];
    const later: World | undefined = this.snapshots[index + 1];
    if (time === earlier.time) return earlier;

    const { structure, motions: before } = earlier;
    const elapsed = time - earlier.time;
    const motions = new Float64Array(before.length);
    const passage: Passage = {
      before,
      after: later?.motions,
      from: 0,
      to: 0,
      span: later?.time - earlier.time,
      elapsed,
    };
    for (let i = 0; i < structure.bodies.length; i++) {
      const body = structure.bodies[i];
      const next = !later ? -1 : later.structure === structure ? i : later.structure.indexOf(body.id);
      passage.from = 4 * i;
      passage.to = 4 * next;
      if (next < 0 || later.structure.bodies[next].placements !== body.placements) {
        goStraight(before, 4 * i, Math.min(elapsed, maxExtrapolation), motions);
      } else if (structure.tied[i] || body.fixed) {
        smoothPath(passage, motions);
      } else {
        const { gravity } = structure;
        loosePath(passage, gravity.x + body.force.x / body.mass, gravity.y + body.force.y / body.mass, motions);
      }
    }
    const world = { ...earlier, time, tick: earlier.tick + Math.floor(elapsed * structure.tickRate + 1e-6), motions };
    return later ? { ...world, ...routesBetween(world, later, elapsed / passage.span) } : world;
  }
}

function goStraight(before: Float64Array, at: number, time: number, out: Float64Array): void {
  for (let axis = 0; axis < 2; axis++) {
    out[at + axis] = before[at + axis] + before[at + 2 + axis] * time;
    out[at + 2 + axis] = before[at + 2 + axis];
  }
}
