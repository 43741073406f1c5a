import { least } from "tautline/lists";
import { groupsMeet, type Grouped } from "tautline/structure";
import {
  add,
  cross,
  degreesBetween,
  distance,
  dot,
  roundTo,
  scale,
  sub,
  turned,
  unit,
  zero,
  type Vec,
} from "tautline/vec";
import { positionAt } from "tautline/world";
import { endsOf, nearestOnWall, type WallEnd } from "tautline/walls";
import type { Made } from "./choices";
import { discOf, type Disc, type Locate, type Plan } from "./survey";
import type { Bench } from "./tool";

const angleSteps = { grid: 5, free: 1 }; // Degrees.
const newtonRounds = 12;

export const toMetres = ({ camera }: Bench, pixels: number): number => pixels / camera.pixelsPerMetre;

/** A round number (m) that is finer than two pixels. */
export const fineStep = (bench: Bench): number => 10 ** Math.floor(Math.log10(toMetres(bench, 2)));

/** What places are rounded to (m): a quarter of the grid's square, or a fifth of one such as 50 cm. */
export function stepOf(bench: Bench): number {
  if (!bench.choices.isOn("grid")) return fineStep(bench);
  const square = bench.camera.gridSquare;
  return square / (square.toExponential(0).startsWith("5") ? 5 : 4);
}

/** A point that is almost level or plumb with `from` is made exactly so, on the grid or off it. */
export function snapPoint(bench: Bench, point: Vec): (from?: Vec) => Vec {
  const step = stepOf(bench);
  const along = (value: number, from = Infinity): number =>
    Math.abs(value - from) < Math.max(step / 2, toMetres(bench, 3)) ? from : roundTo(value, step);
  return (from) => ({ x: along(point.x, from?.x), y: along(point.y, from?.y) });
}

export const snapAngle = ({ choices }: Bench, degrees: number): number =>
  roundTo(degrees, angleSteps[choices.isOn("grid") ? "grid" : "free"]);

/** A wall's end that is close by, so that walls join without a gap. */
export function wallEndNear(bench: Bench, point: Vec, skipped?: ReadonlySet<number>): WallEnd | undefined {
  if (!bench.choices.isOn("touch")) return undefined;
  const isNear = (end: Vec): boolean => distance(end, point) <= bench.reach;
  const ends = [...bench.world.structure.walls.filter(({ id }) => !skipped?.has(id)), ...bench.workshop.walls]
    .filter(({ a, b }) => isNear(a) || isNear(b))
    .flatMap(endsOf);
  return least(ends, (end) => distance(end.point, point));
}

/** The point on the line from `from` along the unit `direction`, if the pointer is about there. */
export function alongLine(bench: Bench, from: Vec, direction: Vec, pointer: Vec, slope: number): Vec | undefined {
  const ahead = dot(sub(pointer, from), direction);
  if (ahead <= 0 || Math.abs(cross(direction, sub(pointer, from))) > Math.max(bench.reach, slope * ahead))
    return undefined;
  return add(from, scale(direction, dot(sub(snapPoint(bench, pointer)(), from), direction)));
}

/** The end of a line that keeps to what was typed for it, with its angle from `base`. Undefined if nothing was. */
export function typedEnd(bench: Bench, made: Made, base: Vec, pointer?: Vec): ((from: Vec) => Vec) | undefined {
  const [length, angle] = [bench.choices.typed(made, "length"), bench.choices.typed(made, "angle")];
  if (length === undefined && angle === undefined) return undefined;
  const step = stepOf(bench);
  return (from) => {
    const pull = sub(pointer ?? from, from);
    const direction = turned(base, angle ?? (pointer ? snapAngle(bench, degreesBetween(base, pull)) : 0));
    const along = dot(pull, direction);
    return add(from, scale(direction, length === undefined ? roundTo(along, step) : along < 0 ? -length : length));
  };
}

/** The bodies, and the ghosts of new ones, whose rims are within `range` of the point. */
export function discsNear({ world, workshop }: Bench, point: Vec, range: number): Disc[] {
  const isNear = (position: Vec, radius: number): boolean => distance(position, point) - radius <= range;
  return [
    ...world.structure.bodies
      .filter(({ radius }, index) => isNear(positionAt(world, index), radius))
      .map((body) => discOf(world, body)),
    ...workshop.discs.filter(({ position, radius }) => isNear(position, radius)),
  ];
}

/** The body, or the ghost of one, that a press there is on. */
export const discAt = (bench: Bench, point: Vec): Disc | undefined =>
  least(discsNear(bench, point, bench.reach), ({ position, radius }) => distance(position, point) - radius);

/** A ghost and the body that it becomes are one. */
export const isSameDisc = ({ reach }: Bench, a: Disc, b: Disc): boolean =>
  a.id === b.id || (a.radius === b.radius && distance(a.position, b.position) < reach / 4);

/** A body or a wall, as a new disc meets it. */
interface Obstacle {
  /** How far the disc's centre is from the core when they touch. */
  readonly clearance: number;

  /** A body's centre, or a wall's nearest point. */
  core(center: Vec, locate: Locate): Vec;

  /** Tidies a place near it: in line with a body, or on the grid along a straight wall. */
  aim(center: Vec, locate: Locate): Vec;
}

const asDrawn: Locate = ({ position }) => position;

const gapOf = (obstacle: Obstacle, center: Vec, locate: Locate): number =>
  distance(center, obstacle.core(center, locate)) - obstacle.clearance;

function touchOne(obstacle: Obstacle, near: Vec, locate: Locate): Vec {
  const aimed = obstacle.aim(near, locate);
  const core = obstacle.core(aimed, locate);
  return add(core, scale(unit(sub(aimed, core)), obstacle.clearance));
}

/** Closes both gaps by Newton's method. The result is far off, or NaN, if there is no such place nearby. */
function touchTwo(obstacles: Obstacle[], near: Vec, locate: Locate): Vec {
  let center = near;
  for (let round = 0; round < newtonRounds; round++) {
    const [m, n] = obstacles.map((obstacle) => unit(sub(center, obstacle.core(center, locate))));
    const [g, h] = obstacles.map((obstacle) => gapOf(obstacle, center, locate));
    center = sub(center, scale({ x: g * n.y - h * m.y, y: h * m.x - g * n.x }, 1 / cross(m, n)));
  }
  return center;
}

export interface Skipped {
  readonly bodies: ReadonlySet<unknown>;
  readonly walls: ReadonlySet<number>;
}

const ungrouped: Grouped = { group: 0, passes: [] };

function obstaclesNear(bench: Bench, own: Omit<Disc, "id">, skipped?: Skipped): Obstacle[] {
  const { reach } = bench;
  const { position, radius, fixed, groups = ungrouped } = own;
  const bodies = discsNear(bench, position, radius + reach)
    .filter((disc) => disc.radius > 0 && !skipped?.bodies.has(disc.id) && groupsMeet(groups, disc.groups ?? ungrouped))
    .map((disc): Obstacle => {
      const clearance = radius + disc.radius;
      const inLine = (axis: "x" | "y"): boolean =>
        Math.abs(position[axis] - disc.position[axis]) <= Math.min(reach, clearance / 4);
      return {
        clearance,
        core: (_, locate) => locate(disc),
        aim: ({ x, y }, locate) => ({ x: inLine("x") ? locate(disc).x : x, y: inLine("y") ? locate(disc).y : y }),
      };
    });
  const onGrid = snapPoint(bench, position)();
  // A peg may well sit in a wall, as a hook does.
  const walls = (fixed ? [] : bench.world.structure.walls)
    .filter((wall) => !skipped?.walls.has(wall.id) && groupsMeet(groups, wall))
    .map((wall): Obstacle => {
      const along = wall.through ? zero : unit(sub(wall.b, wall.a));
      return {
        clearance: radius,
        core: (center) => nearestOnWall(center, wall),
        aim: (center) => add(center, scale(along, dot(sub(onGrid, center), along))),
      };
    });
  const gap = (obstacle: Obstacle): number => gapOf(obstacle, position, asDrawn);
  return [...bodies, ...walls]
    .filter((obstacle) => gap(obstacle) <= reach && gap(obstacle) > -0.9 * radius)
    .sort((a, b) => gap(a) - gap(b));
}

/** Where a disc that is put about there touches one or two things exactly. Undefined if nothing is close. */
export function snapToTouch(bench: Bench, disc: Omit<Disc, "id">, skipped?: Skipped): Plan<Vec> | undefined {
  if (!bench.choices.isOn("touch") || disc.radius === 0) return undefined;
  const [first, ...others] = obstaclesNear(bench, disc, skipped);
  if (!first) return undefined;
  const single = touchOne(first, disc.position, asDrawn);
  const second = others.find((other) => {
    const center = touchTwo([first, other], single, asDrawn);
    const touches = [first, other].every((one) => Math.abs(gapOf(one, center, asDrawn)) < 1e-9 * one.clearance);
    return touches && distance(center, single) <= Math.max(bench.reach, disc.radius);
  });
  return (locate) => (second ? touchTwo([first, second], single, locate) : touchOne(first, disc.position, locate));
}
