import type { PartId } from "../net/structure";
import { positionAt, positionOf, type World } from "../net/world";
import type { Room } from "../room";
import { add, between, type Vec } from "../vec";
import { drawnRadius, traceZone } from "./paint-world";
import { css } from "./palette";
import type { Pen } from "./pen";
import { curveOf } from "./strings";

const pointerOutline: Vec[] = [
  { x: 0, y: 0 },
  { x: 0, y: 16 },
  { x: 4.5, y: 12 },
  { x: 11.5, y: 11.5 },
  { x: 0, y: 0 },
];
const pointerLag = 0.04; // s; smooths the steps between snapshots.
const maxNameLength = 24;

/** Draws round a part, if it is still there. */
export function paintHalo(pen: Pen, world: World, { kind, id }: PartId, color: string): void {
  const { structure } = world;
  const { camera } = pen;
  const along = (points: Vec[]): void =>
    pen.faded(0.4, () => pen.path(points.map((point) => camera.toScreen(point))).stroke(color, 9));
  const body = kind === "body" && structure.body(id);
  const cord = kind === "string" && structure.string(id);
  const wall = kind === "wall" && structure.wall(id);
  const zone = kind === "zone" && structure.zone(id);
  if (body) {
    const center = camera.toScreen(positionAt(world, structure.indexOf(id)));
    pen.circle(center, drawnRadius(body.radius, camera.pixelsPerMetre) + 4).stroke(color, 2);
  }
  if (cord) along(curveOf(cord, world));
  if (wall) along([wall.a, wall.b]);
  if (zone) traceZone(pen, zone).stroke(color, 2.5);
}

function inkOn(color: number): string {
  const brightness = 0.3 * (color >> 16) + 0.59 * ((color >> 8) & 255) + 0.11 * (color & 255);
  return brightness > 150 ? "#14181f" : "#ffffff";
}

/** Other people's pointers, what they hold, and what they own. */
export class PeoplePainter {
  private shown = new Map<bigint, Vec>();
  private lastTime = 0;

  paint(pen: Pen, world: World, room: Room, now: number): void {
    const catchUp = 1 - Math.exp((this.lastTime - now) / pointerLag);
    this.lastTime = now;
    this.shown = new Map(
      [...room.pointers].map(([id, target]) => [id, between(this.shown.get(id) ?? target, target, catchUp)]),
    );

    for (const { body, person } of [...room.info.owners, ...room.info.grabs]) {
      const color = room.person(person)?.color;
      paintHalo(pen, world, { kind: "body", id: Number(body) }, color === undefined ? pen.palette.quiet : css(color));
    }
    for (const [id, position] of this.shown) {
      const person = room.person(id);
      if (!person || id === room.me.id) continue;
      const tip = pen.camera.toScreen(position);
      const color = css(person.color);
      const held = positionOf(world, Number(room.info.grabs.find((grab) => grab.person === id)?.body ?? 0));
      if (held) pen.faded(0.6, () => pen.path([pen.camera.toScreen(held), tip]).stroke(color, 2));
      pen.path(pointerOutline.map((corner) => add(tip, corner))).stroke(pen.palette.ground, 3);
      pen.fill(color);
      const letters = [...person.name];
      const name = letters.length > maxNameLength ? `${letters.slice(0, maxNameLength).join("")}…` : person.name;
      if (tip.x >= 0 && tip.x <= pen.camera.size.x)
        pen.tag(name, add(tip, { x: 18, y: 24 }), color, inkOn(person.color));
    }
  }
}
