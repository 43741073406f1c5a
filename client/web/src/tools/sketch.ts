import { lengthOf } from "tautline/route";
import type { Drive, Reel, Structure, Zone } from "tautline/structure";
import { fullTurn, pair } from "tautline/vec";
import { drivenBy, pathOf } from "../drives";
import { isEye, isWheel } from "../fittings";
import { markEye, markWheel, markWinch } from "../view/paint-fittings";
import { drawnRadius, traceZone } from "../view/paint-world";
import type { Pen } from "../view/pen";
import { coilBetween } from "../view/springs";
import { curveAlong } from "../view/strings";
import { lineOf, type WallShape } from "tautline/walls";
import type { Line } from "./choices";
import type { Material } from "./materials";
import { reference, type Fields, type Piece } from "./pieces";
import type { Disc, Plan } from "./survey";
import type { Loop } from "./threading";
import type { Bench } from "./tool";

const ropeFields = { name: "rope", bead_mass: 0.05, restitution: 0.1, drag: 0.5, color: "#c9a66b" };
const ghostWidths: Record<Line, number> = { string: 2, winch: 2, spring: 2, rope: 5, rod: 5 }; // px

/** rad short of a whole lap that count as one, as they do in a scene file. */
const grazing = 1e-6;

export interface NewBody extends Omit<Disc, "id"> {
  readonly material: Material;
  readonly drive?: Drive;
}

export type End = Disc | NewBody;

export interface NewTie {
  readonly line: Line;
  readonly ends: readonly [End, End];
  readonly over: readonly Loop[];

  /** In the keys of a scene file. Without a length, it is just taut. */
  readonly fields: { length?: number; beads?: number; stiffness?: number; wraps?: boolean; reel?: Reel };
}

/** What one stroke adds. */
export interface Sketch {
  readonly bodies?: readonly NewBody[];
  readonly tie?: NewTie;
  readonly wall?: WallShape & { readonly material: Material };
  readonly zone?: Zone["shape"];

  /** Why it cannot be added. */
  readonly fault?: string;
}

function paintTie(pen: Pen, { line, ends: [a, b], over, fields }: NewTie, structure: Structure): void {
  const { camera, palette } = pen;
  const route = { a: a.position, bends: over, b: b.position };
  const { length = lengthOf(route), reel } = fields;
  const thickness = ghostWidths[line] / camera.pixelsPerMetre;
  const total = line === "rod" ? 0 : 0.999 * length;
  const points = line === "spring" ? coilBetween(a, b, length, camera) : curveAlong(route, total, structure, thickness);
  pen.lines([points]).stroke(palette.accent, ghostWidths[line]);
  if (reel) markWinch(pen, (b.fixed && !a.fixed ? b : a).position, length, palette.accent);
}

function paintBody(pen: Pen, body: NewBody): void {
  const { camera, palette } = pen;
  const [center, radius] = [camera.toScreen(body.position), drawnRadius(body.radius, camera.pixelsPerMetre)];
  pen.circle(center, radius).fill(palette.accent);
  if (body.drive) pen.lines([pathOf(body.drive)]).stroke(palette.accent, 2);
  if (isEye(body)) markEye(pen, center, palette.accent);
  if (isWheel(body)) markWheel(pen, center, radius, palette.accent);
}

export function paintSketch(
  pen: Pen,
  { bodies = [], tie, wall, zone }: Sketch,
  structure: Structure,
  opacity = 0.5,
): void {
  pen.faded(opacity, () => {
    for (const body of bodies) paintBody(pen, body);
    if (wall) pen.lines([lineOf(wall)]).stroke(pen.palette.accent, 3);
    if (tie) paintTie(pen, tie, structure);
    if (zone) traceZone(pen, zone).stroke(pen.palette.accent, 2);
  });
}

/** `ids` are those that the ghosts have got. */
function pieceOf({ bodies = [], tie, wall, zone }: Sketch, ids: ReadonlyMap<Disc["id"], number | undefined>): Piece {
  const nameOf = (body: End): string =>
    "id" in body
      ? reference(typeof body.id === "number" ? body.id : (ids.get(body.id) ?? 0))
      : `${body.name} ${bodies.indexOf(body) + 1}`;
  const piece: Piece = {
    bodies: bodies.map((body): Fields => {
      const { position, radius, mass, fixed, material, drive } = body;
      return {
        name: nameOf(body),
        position: pair(position),
        radius,
        fixed,
        ...material,
        mass,
        ...(drive && drivenBy(drive)),
      };
    }),
  };
  if (tie) {
    const [a, b] = tie.ends.map(nameOf);
    const over = tie.over.map(({ disc, radius, turn, angle }) => ({
      body: nameOf(disc),
      ...(radius > 0 && { turn: turn > 0 ? "ccw" : "cw", laps: Math.floor((angle + grazing) / fullTurn) }),
    }));
    const fields = { a, b, ...tie.fields, ...(over.length > 0 && { over }) };
    if (tie.line === "rope") piece.ropes = [{ ...ropeFields, ...fields }];
    else piece[tie.line === "winch" ? "strings" : (`${tie.line}s` as const)] = [fields];
  }
  if (wall)
    piece.walls = [{ a: pair(wall.a), b: pair(wall.b), through: wall.through && pair(wall.through), ...wall.material }];
  if (zone && "center" in zone) piece.zones = [{ name: "zone", center: pair(zone.center), radius: zone.radius }];
  if (zone && "min" in zone) piece.zones = [{ name: "zone", min: pair(zone.min), max: pair(zone.max) }];
  return piece;
}

/** Adds what the plan comes to. Other strokes can build on its bodies before the server has made them. */
export function addSketch({ room, workshop, editor }: Bench, plan: Plan<Sketch>): void {
  const { bodies = [], tie, wall, fault } = workshop.survey.estimate(plan);
  if (fault) return room.refused.emit(fault);
  let giveIds: (ids: number[]) => void;
  const newIds = new Promise<number[]>((resolve) => (giveIds = resolve));
  const discs = bodies.map((body, index): Disc => ({ ...body, id: newIds.then((made) => made[index]) }));
  const used = [...(tie?.ends ?? []), ...(tie?.over.map(({ disc }) => disc) ?? [])];
  const awaited = used.flatMap((end) => ("id" in end ? [end.id] : []));
  const ids = new Map<Disc["id"], number | undefined>();

  void workshop
    .submit({
      plan,
      needs: Promise.all(awaited.map(async (id) => ids.set(id, await id))),
      discs,
      wall,
      paint: (pen, sketch, world) => paintSketch(pen, sketch, world.structure),
      async send(sketch) {
        // That body was refused, and the person has been told.
        if ([...ids.values()].includes(undefined)) return [];
        sketch.bodies?.forEach(({ position }, index) => (discs[index].position = position));
        const parts = await editor.add(pieceOf(sketch, ids));
        giveIds(parts.flatMap(({ kind, id }) => (kind === "body" ? id : [])));
        return parts;
      },
    })
    .then(() => giveIds([]));
}
