import { add, between, type Vec } from "tautline/vec";
import { positionOf, type World } from "tautline/world";
import type { Room } from "../room";
import { paintHalos } from "./halos";
import { css } from "./palette";
import type { Pen } from "./pen";

const pointerOutline: Vec[] = [
  { x: 0, y: 0 },
  { x: 0, y: 16 },
  { x: 4.5, y: 12 },
  { x: 11.5, y: 11.5 },
  { x: 0, y: 0 },
];
const pointerLag = 0.04; // s; smooths the steps between snapshots.
const maxNameLength = 24;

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
      paintHalos(
        pen,
        world,
        [{ kind: "body", id: Number(body) }],
        color === undefined ? pen.palette.quiet : css(color),
      );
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
