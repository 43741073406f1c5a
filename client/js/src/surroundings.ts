import { lengthOf, spansOf } from "./route.js";
import { groupsMeet, isCord, isSpring, type Body, type Cord, type Spring, type Tie, type Wall } from "./structure.js";
import {
  add,
  between,
  distance,
  distanceToSegment,
  isSame,
  length,
  noLongerThan,
  scale,
  sub,
  zero,
  type Vec,
} from "./vec.js";
import { nearestOnWall, type WallShape } from "./walls.js";
import { lengthNow, motionAt, positionAt, routeOf, type Motion, type World } from "./world.js";

// As in the C++ SDK's Surroundings, which says why.
const skin = 1e-4;
const maxPushesBack = 8;
const maxSlideSteps = 128;
const leastHeadway = 0.01;
const maxObstacles = 256;
const freeEndLeash = 0.5;
const maxWrapping = 0.2;
const maxSpringRate = 0.7;

/** The farthest (s of world time) that a body is drawn ahead. */
export const maxGuessTime = 1;

/** What a body's centre keeps a distance from: a wall, a fixed body, or the far end of a string or rod. */
export interface Barrier {
  readonly shape: WallShape;
  readonly distance: number;

  /** The distance is the most, and not the least. */
  readonly tethers: boolean;
  readonly velocity: Vec;
  readonly restitution: number;
  readonly friction: number;
}

/** A free body, which a guess may touch but cannot move. `distance` is between the centres when they touch. */
export type Bystander = Motion & { readonly distance: number };

/** A spring whose far end stays where it is drawn. Its constants are for each kg of the body. */
export type Tug = Motion & Pick<Spring, "length" | "stiffness" | "damping">;

/** `size` (m) is negative if the barrier is broken, and grows along `normal`. */
export function gapAt(barrier: Barrier, point: Vec): { size: number; normal: Vec } {
  const away = sub(point, nearestOnWall(point, barrier.shape));
  const [far, sign] = [length(away), barrier.tethers ? -1 : 1];
  return { size: sign * (far - barrier.distance), normal: far > 0 ? scale(away, sign / far) : zero };
}

/** m to all that it sweeps in the next `seconds`. */
export const gapToBystander = (
  { position, velocity, distance: touching }: Bystander,
  point: Vec,
  seconds: number,
): number => distanceToSegment(point, position, add(position, scale(velocity, seconds))) - (1 - skin) * touching;

const around = ({ position, velocity }: Motion, reach: number, tethers: boolean, restitution = 0): Barrier => ({
  shape: { a: position, b: position },
  distance: reach,
  tethers,
  velocity,
  restitution,
  friction: 0,
});

/** Where one body may be drawn while all else stays as it is in a frame. */
export class Surroundings {
  readonly barriers: Barrier[] = [];
  readonly bystanders: Bystander[] = [];
  readonly tugs: Tug[] = [];
  private readonly body: Body;
  private readonly state: Motion;

  /** For the body at `index`, which will go no farther than `leash` (m). */
  constructor(
    private readonly world: World,
    index: number,
    private leash: number,
  ) {
    this.body = world.structure.bodies[index];
    this.state = motionAt(world, index);
    for (const tie of world.structure.ties) this.addTie(tie);
    if (this.body.radius > 0) this.addObstacles();
  }

  /** The nearest point to `point` of those at which it is safe to guess. */
  leashed(point: Vec): Vec {
    const way = sub(point, this.state.position);
    return length(way) > this.leash ? add(this.state.position, noLongerThan(way, this.leash)) : point;
  }

  /** m from a point to the nearest thing that it could pass through. */
  roomAt(point: Vec): number {
    let room = Infinity;
    for (const barrier of this.barriers)
      if (!barrier.tethers) room = Math.min(room, gapAt(barrier, point).size + barrier.distance);
    return room;
  }

  /** Where a short step ends once the barriers have pushed it back, unless they leave it no place. */
  step(from: Vec, to: Vec): Vec | undefined {
    for (let pass = 0; pass < maxPushesBack; pass++) {
      const before = to;
      for (const barrier of this.barriers) {
        const { size, normal } = gapAt(barrier, to);
        if (size < -skin * barrier.distance) to = sub(to, scale(normal, size));
      }
      if (to === before) return distance(from, to) < this.roomAt(from) ? to : undefined;
    }
    return undefined;
  }

  /** How far it gets by heading for `to` and sliding along what is in the way. */
  slide(from: Vec, to: Vec): Vec {
    for (let left = maxSlideSteps; left > 0 && !isSame(from, to); left--) {
      const way = distance(from, to);
      const stride = Math.min(way, this.roomAt(from) / 2);
      const next = this.step(from, stride < way ? between(from, to, stride / way) : to);
      if (!next || distance(next, to) > way - leastHeadway * stride) break;
      from = next;
    }
    return from;
  }

  joins(from: Vec, to: Vec): boolean {
    return isSame(this.slide(from, to), to);
  }

  private shortenLeash(most: number): void {
    this.leash = Math.min(this.leash, Math.max(most, 0));
  }

  private add(barrier: Barrier): void {
    const brokenBy = Math.max(-gapAt(barrier, this.state.position).size, 0);
    this.barriers.push({ ...barrier, distance: barrier.distance + (barrier.tethers ? brokenBy : -brokenBy) });
  }

  /** The point that a straight tie holds the body's centre to. */
  private anchorOf(tie: Tie): Motion {
    const [id, near, far] =
      tie.a === this.body.id ? [tie.b, tie.offsetA, tie.offsetB] : [tie.a, tie.offsetB, tie.offsetA];
    const index = this.world.structure.indexOf(id);
    if (!this.world.structure.bodies[index].fixed) this.shortenLeash(freeEndLeash * tie.length);
    const { position, velocity } = motionAt(this.world, index);
    return { position: add(position, sub(far, near)), velocity };
  }

  private addTie(tie: Tie): void {
    const { world, body } = this;
    const isOwn = tie.a === body.id || tie.b === body.id;
    if (isCord(tie)) {
      const isOver = ({ body: id }: { body: number }): boolean => id === body.id;
      if (world.wraps.get(tie.id)?.some(isOver) && routeOf(world, tie).bends.some(isOver)) this.shortenLeash(0);
      else if (isOwn) this.addString(tie);
      else if (tie.wraps && body.radius > 0) this.keepOff(tie);
    } else if (isOwn && isSpring(tie)) {
      const tug = {
        ...this.anchorOf(tie),
        length: tie.length,
        stiffness: tie.stiffness / body.mass,
        damping: tie.damping / body.mass,
      };
      if (Math.max(Math.sqrt(tug.stiffness), tug.damping) > maxSpringRate * world.structure.tickRate)
        this.shortenLeash(0);
      else this.tugs.push(tug);
    } else if (isOwn) {
      for (const tethers of [false, true]) this.add(around(this.anchorOf(tie), tie.length, tethers));
    }
  }

  /** Only the span that ends on the body moves, and it may take up all the slack. */
  private addString(cord: Cord): void {
    const route = routeOf(this.world, cord);
    const spans = spansOf(route);
    const isA = cord.a === this.body.id;
    const span = spans[isA ? 0 : spans.length - 1];
    const [from, to] = isA ? [span.to, span.from] : [span.from, span.to];
    const reach = distance(from, to);
    const most = reach + Math.max(lengthNow(this.world, cord) - lengthOf(route), 0);
    const bend: (typeof route.bends)[0] | undefined = route.bends[isA ? 0 : route.bends.length - 1];
    const anchor = bend ? { ...this.state, position: add(this.state.position, sub(from, to)) } : this.anchorOf(cord);
    if (bend?.radius > 0) this.shortenLeash(reach * Math.min(bend.angle, maxWrapping));
    const isFarEndFixed = this.world.structure.body(isA ? cord.b : cord.a)?.fixed;
    this.add(around(anchor, most, true, isFarEndFixed ? cord.restitution : 0));
    if (cord.wraps) this.keepOffDiscs(from, to, [cord.a, cord.b, bend?.body]);
  }

  /** A guess must not swing the span that runs to the body into anything that it would catch on. */
  private keepOffDiscs(from: Vec, to: Vec, touched: readonly (number | undefined)[]): void {
    this.world.structure.bodies.forEach(({ id, radius }, index) => {
      if (radius === 0 || touched.includes(id)) return;
      const center = positionAt(this.world, index);
      const clearance = distanceToSegment(center, from, to) - radius;
      this.shortenLeash(clearance * Math.max(distance(from, to) / (distance(center, from) + radius + clearance), 1));
    });
  }

  private keepOff(cord: Cord): void {
    for (const { from, to } of spansOf(routeOf(this.world, cord)))
      this.shortenLeash(distanceToSegment(this.state.position, from, to) - this.body.radius);
  }

  private addObstacles(): void {
    const { world, body, state } = this;
    const near: { barrier: Barrier; isFixed: boolean; gap: number }[] = [];
    const consider = (part: Body | Wall, shape: WallShape, reach: number, velocity: Vec, isFixed: boolean): void => {
      if (!groupsMeet(body, part)) return;
      const gap = distance(state.position, nearestOnWall(state.position, shape)) - reach;
      if (gap > this.leash + length(velocity) * maxGuessTime) return;
      const [restitution, friction] = [
        Math.min(body.restitution, part.restitution),
        Math.min(body.friction, part.friction),
      ];
      near.push({ barrier: { shape, distance: reach, tethers: false, velocity, restitution, friction }, isFixed, gap });
    };
    for (const wall of world.structure.walls) consider(wall, wall, body.radius, zero, true);
    world.structure.bodies.forEach((other, index) => {
      if (other.radius === 0 || other === body) return;
      const { position, velocity } = motionAt(world, index);
      consider(other, { a: position, b: position }, body.radius + other.radius, velocity, other.fixed);
    });

    if (near.length > maxObstacles) this.shortenLeash(near.sort((a, b) => a.gap - b.gap).splice(maxObstacles)[0].gap);
    for (const { barrier, isFixed, gap } of near) {
      const { shape, velocity } = barrier;
      if (isFixed) this.add(barrier);
      else this.bystanders.push({ position: shape.a, velocity, distance: barrier.distance + Math.min(gap, 0) });
    }
  }
}
