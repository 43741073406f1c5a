import { add, dot, leftOf, nearestLap, radiansBetween, right, scale, sub, type Vec } from "./vec.js";

// A string's route is straight spans between its ends and the bodies that it runs round.

/** 1 for anticlockwise and -1 for clockwise, walking from a string's `a` to its `b`. */
export type Turn = 1 | -1;

/** Where a string runs round a body, or through an eye, which has no radius. */
export interface Bend {
  readonly center: Vec;
  readonly radius: number;
  readonly turn: Turn;

  /** rad through which it lies on the body, laps included. It is negative once the string has come away. */
  readonly angle: number;
}

export interface Route<Each extends Bend = Bend> {
  readonly a: Vec;
  readonly bends: readonly Each[];
  readonly b: Vec;
}

export interface Span {
  readonly from: Vec;
  readonly to: Vec;
  readonly direction: Vec;

  /** m. It is 0 where the bodies overlap so that there is no tangent. */
  readonly length: number;
}

const oneSpot = 1e-24; // m²
const maxSweeps = 8;

const endAt = (center: Vec): Bend => ({ center, radius: 0, turn: 1, angle: 0 });

/** Where a string that runs in that direction meets the rim. */
export const tangentPoint = ({ center, radius, turn }: Bend, direction: Vec): Vec =>
  sub(center, scale(leftOf(direction), turn * radius));

/** With D the line between the centres and R the difference of the signed radii, D = length d + R leftOf(d). */
function spanBetween(from: Bend, to: Bend): Span {
  const line = sub(to.center, from.center);
  const aside = to.turn * to.radius - from.turn * from.radius;
  const squared = dot(line, line);
  const length = Math.sqrt(Math.max(squared - aside * aside, 0));
  const direction =
    squared < oneSpot ? right : scale(add(scale(line, length), scale(leftOf(line), -aside)), 1 / squared);
  return { from: tangentPoint(from, direction), to: tangentPoint(to, direction), direction, length };
}

/** One more than it has bends. */
export function spansOf({ a, bends, b }: Route): Span[] {
  const stops = [endAt(a), ...bends, endAt(b)];
  return stops.slice(1).map((stop, i) => spanBetween(stops[i], stop));
}

/** Geometry leaves whole laps open, so the bend's old angle decides those. */
const angleOn = (bend: Bend, arriving: Span, leaving: Span): number =>
  nearestLap(bend.turn * radiansBetween(arriving.direction, leaving.direction), bend.angle);

/** Works each angle out from where things are. */
export function remeasured<Each extends Bend>(route: Route<Each>): Route<Each> {
  const spans = spansOf(route);
  return { ...route, bends: route.bends.map((bend, i) => ({ ...bend, angle: angleOn(bend, spans[i], spans[i + 1]) })) };
}

/**
 * Remeasured, with only the bodies on which it lies through more than `least` (rad), and its eyes. `ends` are the
 * bodies that it ties. A sweep asks whether the string would touch each body between the nearest that it does touch.
 */
export function settled<Each extends Bend & { body: unknown }>(
  route: Route<Each>,
  ends: unknown[],
  least = 0,
): Route<Each> {
  const stops = [{ ...endAt(route.a), body: ends[0] }, ...route.bends, { ...endAt(route.b), body: ends[1] }];
  const touches = stops.map(({ radius, angle }) => radius === 0 || angle >= 0);
  for (let sweep = 0, hasChanged = true; sweep < maxSweeps && hasChanged; sweep++) {
    hasChanged = false;
    for (let i = 1, before = stops[0]; i + 1 < stops.length; i++) {
      const [own, after] = [stops[i], stops[touches.indexOf(true, i + 1)]];
      // No span leads from a body to itself, so a change that would need one is not made.
      if (own.radius > 0 && before.body !== after.body && before.body !== own.body && after.body !== own.body) {
        const wouldTouch = angleOn(own, spanBetween(before, own), spanBetween(own, after)) > least;
        hasChanged ||= wouldTouch !== touches[i];
        touches[i] = wouldTouch;
      }
      if (touches[i]) before = own;
    }
  }
  return remeasured({ ...route, bends: route.bends.filter((_, i) => touches[i + 1]) });
}

/** m, arcs included. */
export const lengthOf = (route: Route): number =>
  spansOf(route).reduce((sum, { length }) => sum + length, 0) +
  route.bends.reduce((sum, { radius, angle }) => sum + radius * angle, 0);
