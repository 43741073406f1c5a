import { lengthOf, spansOf, tangentPoint, type Bend, type Route, type Span } from "tautline/route";
import { perStructure, type Cord, type Structure } from "tautline/structure";
import {
  add,
  between,
  clamp,
  cross,
  distance,
  dot,
  fullTurn,
  heading,
  leftOf,
  length,
  radiansBetween,
  right,
  scale,
  sub,
  type Vec,
} from "tautline/vec";
import { lengthNow, routeOf, type World } from "tautline/world";
import { lineOf } from "tautline/walls";

const segments = 24;
const hiddenSlack = 0.002; // Of the length; less than this is drawn straight.
const maxStringWallPairs = 20_000; // Beyond this, slack strings hang through walls.
const leastClaim = 1e-6; // So that rounding does not decide how plumb spans share their slack.
const segmentsPerLap = 64;
const maxDrawnLaps = 4;
const lapSpacing = 2; // Times the string's thickness.

/** rad from which a string starts to climb outward, to clear the place where it came on. */
const climbingAngle = 0.75 * fullTurn;

/** The z > 0 with sinh(z) / z = ratio, for a ratio above 1. */
function solveSinhRatio(ratio: number): number {
  let z = Math.min(Math.sqrt(6 * (ratio - 1)), 2 * Math.log(2 * ratio) + 1);
  for (let i = 0; i < 6; i++) z -= Math.log(Math.sinh(z) / (z * ratio)) / (1 / Math.tanh(z) - 1 / z);
  return z;
}

/** The curve in which a line of that `total` length hangs, if it is longer than from `a` to `b`. */
export function catenary(a: Vec, b: Vec, total: number, gravity: Vec): Vec[] {
  const chord = sub(b, a);
  const upward = length(gravity) > 0 ? scale(gravity, -1) : length(chord) > 0 ? leftOf(chord) : { x: 0, y: 1 };
  const up = scale(upward, 1 / length(upward));
  const rise = dot(chord, up);
  const across = sub(chord, scale(up, rise));
  const span = Math.max(length(across), 1e-5 * total);
  const halfRange = solveSinhRatio(Math.sqrt(total * total - rise * rise) / span);
  const first = Math.atanh(rise / total) - halfRange;
  return Array.from({ length: segments + 1 }, (_, i) => {
    const height = (span / (2 * halfRange)) * (Math.cosh(first + (2 * halfRange * i) / segments) - Math.cosh(first));
    return add(add(a, scale(across, i / segments)), scale(up, height));
  });
}

const segmentsIn = perStructure(({ walls }) =>
  walls.map(lineOf).flatMap((line) => line.slice(1).map((b, i) => ({ a: line[i], b }))),
);

/** Where a point that hangs from `from` towards `to` comes to lie. */
function restOnWalls(from: Vec, to: Vec, structure: Structure): Vec {
  const fall = sub(to, from);
  let share = 1;
  for (const { a, b } of segmentsIn(structure)) {
    const slant = cross(fall, sub(b, a));
    const alongWall = cross(sub(a, from), fall) / slant;
    const alongFall = cross(sub(a, from), sub(b, a)) / slant;
    if (alongWall >= 0 && alongWall <= 1 && alongFall >= 0) share = Math.min(share, alongFall);
  }
  return between(from, to, share);
}

function hanging(a: Vec, b: Vec, total: number, structure: Structure): Vec[] {
  if (distance(a, b) >= total * (1 - 1e-6)) return [a, b];
  const points = catenary(a, b, total, structure.gravity);
  const affordable = maxStringWallPairs / structure.strings.length;
  if (structure.walls.length > affordable || segmentsIn(structure).length > affordable) return points;
  return points.map((point, i) => restOnWalls(between(a, b, i / segments), point, structure));
}

/** The string lies on the rim, and each lap on the one before, so that laps can be counted. */
function windingOn(bend: Bend, arriving: Span, thickness: number): Vec[] {
  const { center, radius, turn, angle } = bend;
  if (radius === 0) return [center];
  const drawn = angle - fullTurn * Math.max(Math.floor(angle / fullTurn) - maxDrawnLaps, 0);
  const climb = lapSpacing * thickness * clamp((angle - climbingAngle) / fullTurn, 0, maxDrawnLaps);
  const start = radiansBetween(right, sub(tangentPoint(bend, arriving.direction), center));
  const count = Math.max(Math.ceil((segmentsPerLap * drawn) / fullTurn), 1);
  return Array.from({ length: count + 1 }, (_, i) =>
    add(center, scale(heading(start + (turn * drawn * i) / count), radius + thickness / 2 + (climb * i) / count)),
  );
}

/** On the slack, by length. A span that comes steeply down on a body has little, or it would hang through that body. */
function claimsOf(spans: Span[], gravity: Vec): number[] {
  return spans.map(({ direction, length: metres }, i) => {
    const fall = dot(direction, gravity) / (length(gravity) || 1);
    const landsOnBend = fall > 0 ? i < spans.length - 1 : i > 0;
    return landsOnBend ? metres * Math.max((1 - fall * fall) ** 2, leastClaim) : metres;
  });
}

/** The points through which a string of that `total` length and `thickness` (m) is drawn. Its spans share any slack. */
export function curveAlong(route: Route, total: number, structure: Structure, thickness = 0): Vec[] {
  if (route.bends.length === 0) return hanging(route.a, route.b, total, structure);
  const spans = spansOf(route);
  const [slack, claims] = [Math.max(total - lengthOf(route), 0), claimsOf(spans, structure.gravity)];
  const slackPerClaim = slack / (claims.reduce((sum, claim) => sum + claim, 0) || 1);
  const stops = [[route.a], ...route.bends.map((bend, i) => windingOn(bend, spans[i], thickness)), [route.b]];
  return stops.flatMap((points, i) => {
    if (i === spans.length) return points;
    const [from, to] = [points[points.length - 1], stops[i + 1][0]];
    return [...points, ...hanging(from, to, distance(from, to) + slackPerClaim * claims[i], structure).slice(1, -1)];
  });
}

/** The points, in the world, through which a string is drawn. The physics knows only its route. */
export function curveOf(cord: Cord, world: World, thickness = 0): Vec[] {
  const [route, total] = [routeOf(world, cord), lengthNow(world, cord)];
  const rounding = 2 * world.accuracy * (1 + route.bends.length);
  return curveAlong(route, total * (1 - hiddenSlack) - Math.min(rounding, total / 2), world.structure, thickness);
}
