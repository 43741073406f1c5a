import type { PartId } from "tautline/structure";
import { length, type Vec } from "tautline/vec";
import { velocityAt } from "tautline/world";
import { distinct, includes, keyOf } from "../parts";
import { Extent } from "../view/extent";
import { traceZone } from "../view/paint-world";
import { pickPart, pickWithin } from "../view/picking";
import { dragging } from "./moving";
import { withWholeRopes } from "../ropes";
import type { Bench, Stroke, Tool } from "./tool";

const picksSeveral = ({ grip, choices, room }: Bench): boolean =>
  grip.withShift || (choices.picksSeveral && room.mayBuild);

function isMoving({ world }: Bench, part: PartId): boolean {
  const { structure } = world;
  const tie = structure.tie(part);
  const bodies = tie ? [tie.a, tie.b] : part.kind === "body" ? [part.id] : [];
  return world.clockSpeed > 0 && bodies.some((body) => length(velocityAt(world, structure.indexOf(body))) > 0);
}

/** A tap picks a whole rope, and a second tap one of its beads or links. */
function tap(bench: Bench, part: PartId | undefined): boolean {
  const { selection } = bench;
  const whole = part ? withWholeRopes(bench.world.structure, [part]) : [];
  const keys = new Set(whole.map(keyOf));
  const others = selection.filter((one) => !keys.has(keyOf(one)));
  const wasSelected = selection.length - others.length === whole.length;
  if (picksSeveral(bench)) bench.select(wasSelected ? others : [...others, ...whole]);
  // The panel opens only now, since that moves the view.
  else bench.select(part && wasSelected && others.length === 0 ? [part] : whole, !!part);
  return !!part;
}

/** One finger must still pan, and so must the mouse of someone who has no use for a box. */
function boxing(bench: Bench, start: Vec, under: PartId | undefined): Stroke {
  const adds = picksSeveral(bench);
  const pans = !adds && (bench.grip.byFinger || !bench.room.mayBuild);
  return {
    pans,
    forgivesSlips: !!under,
    finish(point, dragged) {
      if (!dragged) return tap(bench, under);
      if (pans) return false;
      const { world } = bench;
      const boxed = withWholeRopes(world.structure, pickWithin(world, new Extent().include(start).include(point)));
      bench.select(adds ? distinct([...bench.selection, ...boxed]) : boxed);
      return boxed.length > 0;
    },
    paint(pen, point) {
      if (pans || point === start) return;
      const { min, max } = new Extent().include(start).include(point);
      traceZone(pen, { min, max }).stroke(pen.palette.accent, 1);
      pen.faded(0.1, () => pen.fill(pen.palette.accent));
    },
  };
}

export const select: Tool = {
  name: "Select",
  icon: "select",
  key: "v",
  hint: "Pick anything to see its numbers. Scroll or pinch to zoom.",
  needs: "nothing",
  target: ({ world, reach }, point) => pickPart(world, point, reach),
  takesWholeRopes: true,
  begin(bench, start) {
    const part = pickPart(bench.world, start, bench.reach);
    const wasSelected = !!part && includes(bench.selection, part);
    // A hand that chases a moving body slips a long way, so only one that is already selected can be dragged.
    if (part && !wasSelected && isMoving(bench, part)) return { finish: () => tap(bench, part) };
    // A zone is mostly background, likewise.
    if (!part || !bench.room.mayBuild || (part.kind === "zone" && !wasSelected)) return boxing(bench, start, part);

    const kept = wasSelected || picksSeveral(bench) ? bench.selection : [];
    const parts = wasSelected ? kept : distinct([...kept, ...withWholeRopes(bench.world.structure, [part])]);
    const drag = dragging(bench, parts, part, start);
    return {
      ...drag,
      forgivesSlips: true,
      finish(point, dragged) {
        if (!dragged) return tap(bench, part);
        bench.select(parts);
        drag.finish?.(point, dragged);
        return true;
      },
    };
  },
};
