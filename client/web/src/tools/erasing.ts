import { Refused, type Action } from "tautline/commands";
import { Refusal_Reason } from "tautline/protocol";
import type { PartId, Structure } from "tautline/structure";
import { between, distance, type Vec } from "tautline/vec";
import { gather, idsOf, keyOf, tiesWhere } from "../parts";
import { paintHalos } from "../view/halos";
import { pickPart, pickTie } from "../view/picking";
import { batchesOf, newGesture, refOf } from "./editor";
import { partsOfRope, ropeOf, withWholeRopes } from "../ropes";
import type { Bench, Stroke, Tool } from "./tool";

const maxAttempts = 3;
const trailPoints = 12;

/** Those that are still there, without the ties that their bodies take along. */
function removable(structure: Structure, parts: readonly PartId[], goes: (bodyId: number) => boolean): PartId[] {
  const found = gather(structure, parts);
  return idsOf({ ...found, ...tiesWhere(found, ({ a, b }) => !goes(a) && !goes(b)) });
}

/** A part that someone else has just removed is no fault, but it spoils its batch, so the rest are sent again. */
async function remove({ room, workshop }: Bench, parts: PartId[], gesture: bigint): Promise<PartId[]> {
  const left = (): PartId[] => (room.newest ? idsOf(gather(room.newest.structure, parts)) : []);
  for (let attempt = 1; parts.length > 0; attempt++) {
    try {
      const removals = parts.map((part): Action => ({ case: "remove", value: refOf(part) }));
      await Promise.all(batchesOf(removals).map((batch) => room.ask(batch, { gesture })));
      break;
    } catch (error) {
      const isGone = error instanceof Refused && error.reason === Refusal_Reason.UNKNOWN_BODY;
      if (!isGone || attempt === maxAttempts) {
        room.refused.emit((error as Error).message);
        return [];
      }
      await workshop.until(() => left().length < parts.length);
      parts = left();
    }
  }
  return parts;
}

/** Removes the parts as one step for Undo. Those whose removal is already on its way are left out. */
export function eraseParts(bench: Bench, wanted: readonly PartId[], gesture = newGesture()): void {
  const { workshop, room } = bench;
  const parts = wanted.filter((part) => !workshop.leaving.has(keyOf(part)));
  if (parts.length === 0) return;
  for (const part of parts) workshop.leaving.add(keyOf(part));
  void workshop
    .submit({
      plan: () => parts,
      paint: (pen, _, world) => paintHalos(pen, world, parts, pen.palette.quiet),
      send() {
        const goes = (id: number): boolean => workshop.leaving.has(keyOf({ kind: "body", id }));
        return remove(bench, room.newest ? removable(room.newest.structure, parts, goes) : [], gesture);
      },
    })
    .then(() => parts.forEach((part) => workshop.leaving.delete(keyOf(part))));
}

/** Visits points all along the stroke, close enough together to miss nothing. */
function sweep({ reach }: Bench, start: Vec, visit: (point: Vec) => void): Required<Pick<Stroke, "move" | "paint">> {
  const trail = [start];
  visit(start);
  return {
    move(point) {
      const last = trail[trail.length - 1];
      const steps = Math.ceil(distance(last, point) / reach);
      for (let i = 1; i <= steps; i++) visit(between(last, point, i / steps));
      if (trail.push(point) > trailPoints) trail.shift();
    },
    paint: (pen) =>
      pen.faded(0.5, () => pen.path(trail.map((point) => pen.camera.toScreen(point))).stroke(pen.palette.accent, 3)),
  };
}

const tieAt = ({ world, reach }: Bench, point: Vec): PartId | undefined => pickTie(world, point, reach);
const partAt = ({ world, reach }: Bench, point: Vec): PartId | undefined => pickPart(world, point, reach);

/** It cuts as it goes, since the instant matters to a swinging ball. */
export const cut: Tool = {
  name: "Cut",
  icon: "cut",
  key: "c",
  hint: "Swipe across a string, a rope, a rod or a spring.",
  needs: "build",
  target: tieAt,
  begin(bench, start) {
    const gesture = newGesture();
    const met = new Set<string>();
    const uncut: PartId[] = [];
    const { move, paint } = sweep(bench, start, (point) => {
      const link = tieAt(bench, point);
      if (!link || met.has(keyOf(link))) return;
      const rope = ropeOf(bench.world.structure, link);
      for (const part of rope ? partsOfRope(rope) : [link]) met.add(keyOf(part));
      uncut.push(link);
    });
    return {
      paint,
      move(point) {
        move(point);
        eraseParts(bench, uncut.splice(0), gesture);
      },
      finish() {
        eraseParts(bench, uncut.splice(0), gesture);
        return met.size > 0;
      },
    };
  },
};

/** It marks as it goes and erases at the end, so that Esc or a second finger calls it off. */
export const erase: Tool = {
  name: "Erase",
  icon: "erase",
  key: "e",
  hint: "Press or swipe over anything to remove it.",
  needs: "build",
  target: partAt,
  takesWholeRopes: true,
  begin(bench, start) {
    const marked = new Map<string, PartId>();
    let zone: PartId | undefined;
    const { move, paint } = sweep(bench, start, (point) => {
      const part = partAt(bench, point);
      if (!part || marked.has(keyOf(part))) return;
      if (part.kind === "zone") zone = part;
      else for (const one of withWholeRopes(bench.world.structure, [part])) marked.set(keyOf(one), one);
    });
    return {
      move,
      paint(pen, point) {
        paintHalos(pen, bench.world, [...marked.values()], pen.palette.accent);
        paint(pen, point);
      },
      finish(_, dragged) {
        // A zone is large, so it goes only by a tap.
        const parts = zone && !dragged ? [zone] : [...marked.values()];
        eraseParts(bench, parts);
        return parts.length > 0;
      },
    };
  },
};
