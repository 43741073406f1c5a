import {
  add,
  between,
  cross,
  distance,
  dot,
  fullTurn,
  heading,
  leftOf,
  nearestLap,
  nearestOnSegment,
  radiansBetween,
  right,
  scale,
  sub,
  unit,
  type Vec,
} from "./vec.js";

/** Straight from `a` to `b`, or the circular arc through a third point. */
export interface WallShape {
  readonly a: Vec;
  readonly b: Vec;
  readonly through?: Vec;
}

export interface Arc {
  readonly center: Vec;
  readonly radius: number;

  /** rad anticlockwise: from the x axis to the wall's `a`, and from there on to its `b`. */
  readonly start: number;
  readonly sweep: number;
}

export interface WallEnd {
  readonly point: Vec;

  /** The direction in which the wall would go on. */
  readonly onward: Vec;
  readonly isCurved: boolean;
}

const segmentsPerTurn = 180;
const minSegments = 12;

/** Of the square of its chord: an arc with a smaller area than this is straight. */
const flatness = 1e-9;

/** Undefined for a straight wall. */
export function arcOf({ a, b, through }: WallShape): Arc | undefined {
  if (!through) return undefined;
  const [toThrough, toB] = [sub(through, a), sub(b, a)];
  const area = cross(toThrough, toB);
  if (Math.abs(area) <= flatness * dot(toB, toB)) return undefined;
  const weighted = sub(scale(toThrough, dot(toB, toB)), scale(toB, dot(toThrough, toThrough)));
  const center = add(a, scale(leftOf(weighted), 0.5 / area));
  return {
    center,
    radius: distance(a, center),
    start: radiansBetween(right, sub(a, center)),
    sweep: nearestLap(radiansBetween(sub(a, center), sub(b, center)), Math.sign(area) * Math.PI),
  };
}

const pointOn = ({ center, radius, start, sweep }: Arc, share: number): Vec =>
  add(center, scale(heading(start + share * sweep), radius));

export function middleOf(wall: WallShape): Vec {
  const arc = arcOf(wall);
  return arc ? pointOn(arc, 0.5) : between(wall.a, wall.b, 0.5);
}

/** The point half-way along the arc from `a` to `b` that turns through `sweep` (rad, anticlockwise). */
export const bulgeOf = (a: Vec, b: Vec, sweep: number): Vec =>
  sub(between(a, b, 0.5), scale(leftOf(sub(b, a)), Math.tan(sweep / 4) / 2));

/** For an arc that nobody has shaped: a quarter of a circle, which holds what falls into it. */
export const usualBulge = (a: Vec, b: Vec): Vec => bulgeOf(a, b, ((b.x < a.x ? -1 : 1) * fullTurn) / 4);

const lines = new WeakMap<WallShape, readonly Vec[]>();

/** The points through which it is drawn. */
export function lineOf(wall: WallShape): readonly Vec[] {
  if (!wall.through) return [wall.a, wall.b];
  let line = lines.get(wall);
  if (line) return line;
  const arc = arcOf(wall);
  const count = arc ? Math.max(Math.ceil((segmentsPerTurn * Math.abs(arc.sweep)) / fullTurn), minSegments) : 0;
  line = arc ? Array.from({ length: count + 1 }, (_, i) => pointOn(arc, i / count)) : [wall.a, wall.b];
  lines.set(wall, line);
  return line;
}

export function nearestOnWall(point: Vec, wall: WallShape): Vec {
  const arc = arcOf(wall);
  if (!arc) return nearestOnSegment(point, wall.a, wall.b);
  const turned = nearestLap(radiansBetween(heading(arc.start), sub(point, arc.center)), arc.sweep / 2);
  const share = turned / arc.sweep;
  return share <= 0 ? wall.a : share >= 1 ? wall.b : pointOn(arc, share);
}

export function endsOf(wall: WallShape): WallEnd[] {
  const arc = arcOf(wall);
  const forwardAt = (point: Vec): Vec =>
    unit(arc ? scale(leftOf(sub(point, arc.center)), arc.sweep) : sub(wall.b, wall.a));
  return [
    { point: wall.a, onward: scale(forwardAt(wall.a), -1), isCurved: !!arc },
    { point: wall.b, onward: forwardAt(wall.b), isCurved: !!arc },
  ];
}
