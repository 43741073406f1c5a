import { lengthOf, spansOf } from "tautline/route";
import { isCord, isSpring, type Structure, type Tie, type Zone } from "tautline/structure";
import { add, length, scale, zero, type Vec } from "tautline/vec";
import { bodiesOf, lengthNow, positionAt, routeOf, type World } from "tautline/world";
import { pathOf } from "../drives";
import { lineOf } from "tautline/walls";

/** The smallest box round some discs. */
export class Extent {
  min: Vec = { x: Infinity, y: Infinity };
  max: Vec = { x: -Infinity, y: -Infinity };

  get size(): Vec {
    return { x: this.max.x - this.min.x, y: this.max.y - this.min.y };
  }

  get center(): Vec {
    return scale(add(this.min, this.max), 0.5);
  }

  get isEmpty(): boolean {
    return this.min.x > this.max.x;
  }

  include({ x, y }: Vec, radius = 0): this {
    this.min = { x: Math.min(this.min.x, x - radius), y: Math.min(this.min.y, y - radius) };
    this.max = { x: Math.max(this.max.x, x + radius), y: Math.max(this.max.y, y + radius) };
    return this;
  }

  includeAll(points: readonly Vec[]): this {
    for (const point of points) this.include(point);
    return this;
  }

  includeZone(shape: Zone["shape"]): this {
    return "center" in shape ? this.include(shape.center, shape.radius) : this.include(shape.min).include(shape.max);
  }

  contains({ x, y }: Vec, margin = 0): boolean {
    return x >= this.min.x - margin && x <= this.max.x + margin && y >= this.min.y - margin && y <= this.max.y + margin;
  }
}

/** m that it is likely to reach. A weight that is let go on a spring falls twice as far as it comes to hang. */
function reachOf(world: World, tie: Tie): number {
  const { structure } = world;
  if (!isSpring(tie)) return Math.max(lengthNow(world, tie), (isCord(tie) && tie.reel?.to) || 0);
  const masses = [tie.a, tie.b].flatMap((id) => structure.body(id) ?? []).map(({ fixed, mass }) => (fixed ? 0 : mass));
  const sag = (Math.max(...masses) * length(structure.gravity)) / tie.stiffness || 0;
  return tie.length + 2 * Math.min(sag, tie.length);
}

/** By a body's index, whether so many rods and springs hold it that it is a joint of a frame, and cannot swing. */
function jointsIn(structure: Structure): boolean[] {
  const counts = structure.bodies.map(() => 0);
  for (const { a, b } of [...structure.rods, ...structure.springs])
    for (const end of [a, b]) counts[structure.indexOf(end)]++;
  return counts.map((count) => count > 2);
}

/** For each body that hangs straight from a fixed one, that anchor and the length of the ties between them. */
function tethers(world: World): Map<number, { anchor: Vec; reach: number }> {
  const { structure } = world;
  const neighbours = structure.bodies.map((): [number, number][] => []);
  const isJoint = jointsIn(structure);
  for (const tie of structure.ties) {
    const [a, b] = [structure.indexOf(tie.a), structure.indexOf(tie.b)];
    if (routeOf(world, tie).bends.length > 0) continue;
    if (!isJoint[b]) neighbours[a].push([b, reachOf(world, tie)]);
    if (!isJoint[a]) neighbours[b].push([a, reachOf(world, tie)]);
  }
  const found = new Map<number, { anchor: Vec; reach: number }>();
  structure.bodies.forEach(
    (body, index) => body.fixed && found.set(index, { anchor: positionAt(world, index), reach: 0 }),
  );
  // A Map's loop also visits what is added during it, which makes this a breadth-first search.
  for (const [index, { anchor, reach }] of found) {
    for (const [next, more] of neighbours[index])
      if (!found.has(next)) found.set(next, { anchor, reach: reach + more });
  }
  return found;
}

/** Each weight that hangs over a fixed pulley, that pulley, and how far from it the weight can get. */
function weightsOnPulleys(world: World): { pulley: Vec; reach: number }[] {
  const { structure } = world;
  const isFree = (id: number): boolean => structure.body(id)?.fixed === false;
  return structure.strings.flatMap((cord) => {
    const route = routeOf(world, cord);
    if (route.bends.length === 0) return [];
    const stops = bodiesOf(world, cord);
    const held = spansOf(route).filter((_, i) => isFree(stops[i]) || isFree(stops[i + 1]));
    const reach = held.reduce((sum, span) => sum + span.length, reachOf(world, cord) - lengthOf(route));
    return [
      { end: cord.a, bend: route.bends[0] },
      { end: cord.b, bend: route.bends[route.bends.length - 1] },
    ]
      .filter(({ end, bend }) => isFree(end) && !isFree(bend.body))
      .map(({ end, bend }) => ({ pulley: bend.center, reach: reach + (structure.body(end)?.radius ?? 0) }));
  });
}

/** The scenery, all that can swing from it, and the bodies that have not run away. */
export function regionToShow(world: World): Extent {
  const { structure } = world;
  const walls = new Extent();
  for (const wall of structure.walls) walls.includeAll(lineOf(wall));
  const region = Object.assign(new Extent(), walls);
  for (const { shape } of structure.zones) region.includeZone(shape);
  const down = scale(structure.gravity, 1 / (length(structure.gravity) || 1));
  const swings = length(down) > 0 ? [down, { x: down.y, y: -down.x }, { x: -down.y, y: down.x }] : undefined;
  for (const [index, { anchor, reach }] of tethers(world)) {
    const { radius, fixed } = structure.bodies[index];
    if (!fixed && walls.contains(positionAt(world, index))) continue; // Walls frame what swings between them.
    if (!swings) region.include(anchor, reach + radius);
    for (const arm of swings ?? []) region.include(add(anchor, scale(arm, reach)), radius);
  }
  for (const { pulley, reach } of weightsOnPulleys(world)) {
    if (!walls.contains(pulley)) region.include(add(pulley, scale(down, reach)), swings ? 0 : reach);
  }
  for (const { drive, radius } of structure.bodies)
    for (const point of drive ? pathOf(drive) : []) region.include(point, radius);
  for (const { position, size } of structure.labels) if (position) region.include(position, size);
  const scenery = Object.assign(new Extent(), region);
  const runaway = scenery.isEmpty ? 0 : 2 * length(scenery.size);
  structure.bodies.forEach(({ radius }, index) => {
    const position = positionAt(world, index);
    if (runaway === 0 || scenery.contains(position, runaway)) region.include(position, radius);
  });
  return region.isEmpty ? region.include(zero, 3) : length(region.size) === 0 ? region.include(region.min, 1) : region;
}
