import { maxLengths } from "tautline/generated";
import { least } from "tautline/lists";
import { remeasured, spansOf, type Bend, type Route, type Span } from "tautline/route";
import { add, between, cross, distance, distanceToSegment, dot, length, scale, sub, type Vec } from "tautline/vec";
import { velocityAt, type Wrap } from "tautline/world";
import { isEye, isWheel } from "../fittings";
import { discsNear, isSameDisc, toMetres } from "./snapping";
import { following, type Disc } from "./survey";
import type { Bench } from "./tool";

// In CSS pixels.
const stepLength = 2;
const minPulleyRadius = 14; // Of a peg that is large enough to be meant for one.

const maxSteps = 400; // For one move of the pointer.

/** rad on a pulley beyond which the pointer is taken to be on its way round, and not to be aiming at it. */
const roundingAngle = Math.PI / 4;

/** Where a string that is being drawn runs round a body. */
export interface Loop extends Bend {
  readonly disc: Disc;

  /** The pointer went over its middle, so the string stays on it, by whichever side suits. */
  readonly isThreaded: boolean;
}

type Way = Route<Loop>;

const loopOn = (disc: Disc, turn: number, isThreaded = false): Loop => ({
  disc,
  center: disc.position,
  radius: disc.radius,
  turn: turn > 0 ? 1 : -1,
  angle: 0,
  isThreaded,
});

const lastOf = <Item>(items: readonly Item[]): Item | undefined => items[items.length - 1];
const lastSpan = (way: Way): Span => spansOf({ ...way, bends: way.bends.slice(-1) }).reverse()[0];

/** Lets go of the bodies that the string's tip has come back from. */
function unwound(way: Way): Way {
  for (;;) {
    const [earlier, last] = [way.bends.slice(0, -1), lastOf(way.bends)];
    if (last?.isThreaded) {
      const from = lastOf(earlier)?.center ?? way.a;
      const turned = loopOn(last.disc, cross(sub(last.center, from), sub(way.b, last.center)), true);
      return remeasured({ ...way, bends: [...earlier, { ...turned, angle: 0.75 * Math.PI }] });
    }
    way = remeasured(way);
    if ((lastOf(way.bends)?.angle ?? 0) >= 0) return way;
    way = { ...way, bends: way.bends.slice(0, -1) };
  }
}

/** Follows the pointer with a string, which catches on the bodies that it is taken round, and leaves them again. */
export class Threader {
  private way: Way;
  private pointer: Vec;

  /** The pulley or the eye whose middle the pointer has been over, until it is clear of that body. */
  private hub?: Disc;

  constructor(
    private readonly bench: Bench,
    start: Vec,
    private readonly first?: Disc,
  ) {
    this.way = { a: start, bends: [], b: start };
    this.pointer = start;
    this.hub = first;
  }

  move(pointer: Vec): void {
    const { world } = this.bench;
    const bends = this.way.bends.map((loop) => ({ ...loop, center: following(world, loop.disc).position }));
    this.way = { ...this.way, bends };
    const discs = this.discsAbout(this.pointer, pointer);
    for (const point of this.stepsBetween(this.pointer, pointer)) {
      this.thread(point, discs);
      this.way = this.pulled(this.way, point, discs);
    }
    this.pointer = pointer;
  }

  /** The tip of the string, if the pointer is only passing by the rim of that pulley. */
  tipRounding(disc: Disc): Vec | undefined {
    const loop = lastOf(this.way.bends);
    const isOnIt = loop && isSameDisc(this.bench, loop.disc, disc) && this.isPulley(disc);
    return isOnIt && !loop.isThreaded && loop.angle > roundingAngle ? this.way.b : undefined;
  }

  /** What it runs round so far, apart from the body that it is to end on. */
  loopsShortOf(end?: Disc): Loop[] {
    const isEnd = ({ disc }: Loop): boolean => !!end && isSameDisc(this.bench, disc, end);
    const { bends } = this.way;
    // A block and tackle ends on the axle of a wheel that it has been round.
    return bends.filter((loop, i) => !isEnd(loop) || (i < bends.length - 1 && this.isPulley(loop.disc)));
  }

  /** What it would run round with its ends at those places, the second on that body. */
  loopsBetween(a: Vec, b: Vec, end?: Disc): readonly Loop[] {
    const discs = this.discsAbout(this.way.b, b).filter((disc) => !end || !isSameDisc(this.bench, disc, end));
    const start = remeasured({ a, bends: this.loopsShortOf(end), b: this.way.b });
    return this.stepsBetween(start.b, b).reduce((way, point) => this.pulled(way, point, discs), start).bends;
  }

  private isPulley(disc: Disc): boolean {
    return isWheel(disc) || (disc.fixed && disc.radius >= toMetres(this.bench, minPulleyRadius));
  }

  private isEye(disc: Disc): boolean {
    const isOnRoute = (wraps: readonly Wrap[]): boolean => wraps.some(({ body }) => body === disc.id);
    return isEye(disc) || (disc.radius === 0 && [...this.bench.world.wraps.values()].some(isOnRoute));
  }

  private stepsBetween(from: Vec, to: Vec): Vec[] {
    const count = Math.min(Math.floor(distance(from, to) / toMetres(this.bench, stepLength)) + 1, maxSteps);
    return Array.from({ length: count }, (_, i) => between(from, to, (i + 1) / count));
  }

  /** Those that it may meet as its tip goes that way. A loose ball that is moving will be elsewhere by the end. */
  private discsAbout(from: Vec, to: Vec): Disc[] {
    const { world, reach } = this.bench;
    const range = Math.max(
      ...[this.way.a, from, ...this.way.bends.map(({ center }) => center)].map((at) => distance(at, to)),
    );
    const isStill = ({ id }: Disc): boolean =>
      world.clockSpeed === 0 || typeof id !== "number" || length(velocityAt(world, world.structure.indexOf(id))) === 0;
    const widest = Math.max(reach, ...this.way.bends.map(({ radius }) => radius));
    return discsNear(this.bench, to, range + widest).filter((disc) => disc.fixed || isWheel(disc) || isStill(disc));
  }

  /** No body comes twice in a row, and a string passes through the ball that it starts on. */
  private mayComeNext(way: Way, disc: Disc): boolean {
    const last = lastOf(way.bends);
    const isFirst = this.first && isSameDisc(this.bench, disc, this.first);
    if (way.bends.length === maxLengths.over || (isFirst && !(last && this.isPulley(disc)))) return false;
    return !last || !isSameDisc(this.bench, disc, last.disc);
  }

  /** Going over the middle of a pulley or an eye puts the string on it, and going over it again takes it off. */
  private thread(point: Vec, discs: Disc[]): void {
    const { bench, way } = this;
    if (this.hub && distance(point, this.hub.position) <= this.hub.radius + 1.5 * bench.reach) return;
    const isOver = (disc: Disc): boolean =>
      distance(point, disc.position) <= (disc.radius / 2 || bench.reach) && (this.isEye(disc) || this.isPulley(disc));
    const hub = (this.hub = discs.find(isOver));
    if (!hub) return;
    const last = lastOf(way.bends);
    const isOnIt = last && isSameDisc(bench, last.disc, hub);
    const kept = isOnIt ? way.bends.slice(0, -1) : way.bends;
    const goesOn = isOnIt ? !last.isThreaded : this.mayComeNext(way, hub);
    this.way = { ...way, bends: goesOn ? [...kept, loopOn(hub, 1, true)] : kept };
  }

  /** The way once its tip has made a small step to the point, or to the rim of a body that the point is in. */
  private pulled(way: Way, point: Vec, discs: Disc[]): Way {
    const last = lastOf(way.bends);
    const isInTheWay = (disc: Disc): boolean =>
      this.mayComeNext(way, disc) || (!!last && isSameDisc(this.bench, disc, last.disc));
    const inside = discs.find((disc) => distance(point, disc.position) < disc.radius && isInTheWay(disc));
    const outward = inside && sub(point, inside.position);
    if (outward && length(outward) === 0) return way;
    const before = lastSpan(way);
    const next = unwound({
      ...way,
      b: outward ? add(inside.position, scale(outward, (1.001 * inside.radius) / length(outward))) : point,
    });

    const { from, to, direction } = lastSpan(next);
    const met = discs.filter(
      (disc) =>
        distanceToSegment(disc.position, from, to) < disc.radius &&
        distance(disc.position, from) >= disc.radius &&
        this.mayComeNext(next, disc),
    );
    const caught = least(met, ({ position }) => dot(sub(position, from), direction));
    if (!caught) return next;
    const loop = loopOn(caught, cross(before.direction, sub(caught.position, before.from)));
    return remeasured({ ...next, bends: [...next.bends, loop] });
  }
}
