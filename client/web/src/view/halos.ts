import { fileUnder } from "tautline/lists";
import type { Cord, PartId, Structure, Tie } from "tautline/structure";
import { add, zero, type Vec } from "tautline/vec";
import { positionAt, type World } from "tautline/world";
import { gather, tiesIn, type Parts } from "../parts";
import { ropeOf, type Rope } from "../ropes";
import { lineOf } from "tautline/walls";
import { lineOfTie } from "./paint-ties";
import { drawnRadius, traceZone } from "./paint-world";
import type { Pen } from "./pen";

/** More bodies than this are marked with squares, which are much quicker to draw than rings. */
const maxRings = 400;
const maxWideParts = 1000;

// In CSS pixels.
const lineWidth = 10;
const ringGap = 4;

/** A whole rope is one band, since rings round its beads would hide it. */
interface Outlines extends Parts {
  readonly ropes: { beadRadius: number; links: Cord[] }[];
}

function outlinesOf(structure: Structure, ids: readonly PartId[]): Outlines {
  const parts = gather(structure, ids);
  const links = new Map<Rope | undefined, Cord[]>();
  for (const cord of parts.strings) {
    const rope = ropeOf(structure, { kind: "string", id: cord.id });
    fileUnder(links, rope, cord);
  }
  const isWhole = (rope: Rope | undefined): rope is Rope => !!rope && links.get(rope)?.length === rope.links.length;
  return {
    ...parts,
    bodies: parts.bodies.filter(({ id }) => !isWhole(ropeOf(structure, { kind: "body", id }))),
    strings: [...links].flatMap(([rope, cords]) => (isWhole(rope) ? [] : cords)),
    ropes: [...links].flatMap(([rope, cords]) =>
      isWhole(rope) ? { beadRadius: structure.body(rope.beads[0])?.radius ?? 0, links: cords } : [],
    ),
  };
}

const known = new WeakMap<readonly PartId[], { structure: Structure; outlines: Outlines }>();

/** Draws round those of the parts that are still there, as they would lie if they were moved `by` (m). */
export function paintHalos(pen: Pen, world: World, ids: readonly PartId[], color: string, by = zero): void {
  const { camera, context } = pen;
  const { structure } = world;
  const earlier = known.get(ids);
  const outlines = earlier?.structure === structure ? earlier.outlines : outlinesOf(structure, ids);
  known.set(ids, { structure, outlines });
  const { bodies, ropes, walls, zones } = outlines;
  const onScreen = (point: Vec): Vec => camera.toScreen(add(point, by));

  const band = (lines: (readonly Vec[])[], width: number): void => {
    context.beginPath();
    for (const line of lines) pen.trace(line.map(onScreen));
    pen.faded(0.4, () => pen.stroke(color, ids.length > maxWideParts ? 1 : width));
  };
  const curves = (ties: readonly Tie[]): Vec[][] => ties.map((tie) => lineOfTie(tie, world, camera));
  band([...curves(tiesIn(outlines)), ...walls.map(lineOf)], lineWidth);
  for (const { beadRadius, links } of ropes) band(curves(links), 2 * beadRadius * camera.pixelsPerMetre + lineWidth);

  for (const { shape } of zones) {
    const moved =
      "center" in shape
        ? { ...shape, center: add(shape.center, by) }
        : { min: add(shape.min, by), max: add(shape.max, by) };
    traceZone(pen, moved).stroke(color, 2.5);
  }

  context.fillStyle = color;
  for (const body of bodies) {
    const center = onScreen(positionAt(world, structure.indexOf(body.id)));
    const radius = drawnRadius(body.radius, camera.pixelsPerMetre);
    const side = Math.max(radius, 2);
    if (bodies.length > maxRings) context.fillRect(center.x - side / 2, center.y - side / 2, side, side);
    else pen.circle(center, radius + (by === zero ? ringGap : 0)).stroke(color, 2);
  }
}
