import { isCord, listNames, tieKinds, type PartId, type Tie } from "tautline/structure";
import { distance, distanceToSegment, type Vec } from "tautline/vec";
import { axisOf, bodiesOf, positionAt, type World } from "tautline/world";
import { idsOf, tiesWhere } from "../parts";
import { lineOf } from "tautline/walls";
import { Extent } from "./extent";
import { curveOf } from "./strings";

// `point` and `reach` are in metres.

export function pickBody(world: World, point: Vec, reach: number, freeOnly = false): PartId | undefined {
  let nearest: PartId | undefined;
  world.structure.bodies.forEach((body, index) => {
    const gap = distance(positionAt(world, index), point) - body.radius;
    if (gap > reach || (freeOnly && body.fixed)) return;
    reach = gap;
    nearest = { kind: "body", id: body.id };
  });
  return nearest;
}

function pickLine(lines: Iterable<[PartId, readonly Vec[]]>, point: Vec, reach: number): PartId | undefined {
  let nearest: PartId | undefined;
  for (const [part, line] of lines) {
    for (let i = 1; i < line.length; i++) {
      const gap = distanceToSegment(point, line[i - 1], line[i]);
      if (gap > reach) continue;
      reach = gap;
      nearest = part;
    }
  }
  return nearest;
}

/** A spring is picked by its axis. */
function* linesOfTies(world: World): Iterable<[PartId, Vec[]]> {
  for (const kind of tieKinds) {
    const ties: readonly Tie[] = world.structure[listNames[kind]];
    for (const tie of ties) yield [{ kind, id: tie.id }, isCord(tie) ? curveOf(tie, world) : axisOf(world, tie)];
  }
}

function* linesOfWalls({ structure }: World): Iterable<[PartId, readonly Vec[]]> {
  for (const wall of structure.walls) yield [{ kind: "wall", id: wall.id }, lineOf(wall)];
}

export const pickTie = (world: World, point: Vec, reach: number): PartId | undefined =>
  pickLine(linesOfTies(world), point, reach);

export function pickPart(world: World, point: Vec, reach: number): PartId | undefined {
  const part =
    pickBody(world, point, reach) ?? pickTie(world, point, reach) ?? pickLine(linesOfWalls(world), point, reach);
  if (part) return part;
  const zone = world.structure.zones.find(({ shape }) =>
    "center" in shape ? distance(point, shape.center) <= shape.radius : new Extent().includeZone(shape).contains(point),
  );
  return zone && { kind: "zone", id: zone.id };
}

/** The bodies whose centres are in the box, and the other parts that are wholly in it. */
export function pickWithin(world: World, box: Extent): PartId[] {
  const { structure } = world;
  const holds = (bodyId: number): boolean => box.contains(positionAt(world, structure.indexOf(bodyId)));
  return idsOf({
    bodies: structure.bodies.filter(({ id }) => holds(id)),
    ...tiesWhere(structure, (tie) => bodiesOf(world, tie).every(holds)),
    walls: structure.walls.filter((wall) => lineOf(wall).every((point) => box.contains(point))),
    zones: structure.zones.filter(({ shape }) => {
      const { min, max } = new Extent().includeZone(shape);
      return box.contains(min) && box.contains(max);
    }),
  });
}
