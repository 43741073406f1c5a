import { least } from "tautline/lists";
import type { PartId } from "tautline/structure";
import { add, distance, scale, sub, type Vec } from "tautline/vec";
import type { World } from "tautline/world";
import { gather, withEnds } from "../parts";
import { Extent } from "../view/extent";
import { paintHalos } from "../view/halos";
import { lineOf } from "tautline/walls";
import { handleOf, planShift } from "./moving";
import { discsNear, stepOf } from "./snapping";
import { discOf, type Disc, type Plan } from "./survey";
import type { Bench } from "./tool";

/** How many places along are tried for one that is free. */
const maxPlacesTried = 20;

function discsAndScenery(world: World, parts: readonly PartId[]): { discs: Disc[]; scenery: Extent } {
  const { bodies, walls, zones } = gather(world.structure, parts);
  const scenery = new Extent();
  for (const wall of walls) scenery.includeAll(lineOf(wall));
  for (const { shape } of zones) scenery.includeZone(shape);
  return { discs: bodies.map((body) => discOf(world, body)), scenery };
}

function centerOf(world: World, parts: readonly PartId[]): Vec {
  const { discs, scenery } = discsAndScenery(world, parts);
  return discs.reduce((extent, { position, radius }) => extent.include(position, radius), scenery).center;
}

/** The next free place to the right. With snapping to touch, copy and original touch exactly. */
function planBeside(bench: Bench, parts: readonly PartId[]): Plan<Vec> {
  const { discs: all, scenery } = discsAndScenery(bench.world, parts);
  // A large peg must not hold its ball apart from the next.
  const balls = all.filter(({ fixed }) => !fixed);
  const span = balls.reduce((extent, { position, radius }) => extent.include(position, radius), new Extent());
  const discs = all.filter(({ fixed, position: { x } }) => !fixed || x < span.min.x || x > span.max.x);
  const leftmost = least(discs, ({ position, radius }) => position.x - radius);
  const rightmost = least(discs, ({ position, radius }) => -position.x - radius);
  const largest = least(discs, ({ radius }) => -radius);
  const step = stepOf(bench);
  const isFree = (by: Vec): boolean =>
    !largest || discsNear(bench, add(largest.position, by), 0.9 * largest.radius).length === 0;

  return (locate) => {
    const edge = (disc: Disc, side: number): number =>
      (leftmost === rightmost ? disc.position : locate(disc)).x + side * disc.radius;
    const left = Math.min(scenery.min.x, leftmost ? edge(leftmost, -1) : Infinity);
    const width = Math.max(scenery.max.x, rightmost ? edge(rightmost, 1) : -Infinity) - left;
    const touches = bench.choices.isOn("touch") && width > 0;
    const by = { x: touches ? width : step * Math.ceil((width + 2 * bench.reach) / step), y: 0 };
    return Array.from({ length: maxPlacesTried }, (_, i) => scale(by, i + 1)).find(isFree) ?? by;
  };
}

/** With its middle about at the point. */
function planAt(bench: Bench, parts: readonly PartId[], point: Vec): Plan<Vec> {
  const { world } = bench;
  const center = centerOf(world, parts);
  const handle = handleOf(world, parts[0], point);
  if (!handle || distance(center, point) <= bench.reach) return planBeside(bench, parts);
  // The original stays, so it holds nothing back, and the copy may touch it.
  const plan = planShift(bench, { parts, tethers: [] }, handle, add(handle.point, sub(point, center)));
  return (locate) => {
    const { from, to } = plan(locate);
    return sub(to, from);
  };
}

/** Copies parts, each time as one step for Undo. The copy becomes the selection. */
export class Copier {
  private latest?: { of: readonly PartId[]; made: Promise<readonly PartId[]> };

  /** If the selection's copy is still on its way, that is copied, so that quick presses make a row on any link. */
  duplicate(bench: Bench): void {
    const { selection } = bench;
    this.copy(bench, selection, this.latest?.of === selection ? this.latest.made : undefined);
  }

  paste(bench: Bench, parts: readonly PartId[], point: Vec | undefined): void {
    if (withEnds(bench.world, parts).length > 0) this.copy(bench, parts, undefined, point);
    else bench.room.refused.emit("what you copied has since been erased");
  }

  private copy(bench: Bench, chosen: readonly PartId[], earlier?: Promise<readonly PartId[]>, point?: Vec): void {
    let source = chosen;
    let expected = bench.selection; // Whoever picks something else meanwhile keeps that.
    const made = bench.workshop.submit({
      isRelative: true,
      needs: earlier?.then((copies) => copies.length > 0 && (source = expected = copies)),
      plan(locate) {
        const parts = withEnds(bench.world, source);
        if (parts.length === 0) return undefined;
        return { parts, by: (point ? planAt(bench, parts, point) : planBeside(bench, parts))(locate) };
      },
      paint: (pen, copy, world) => copy && paintHalos(pen, world, copy.parts, pen.palette.accent, copy.by),
      send: async (copy) => (copy ? bench.editor.copy(copy.parts, copy.by) : []),
    });
    const latest = (this.latest = { of: expected, made });
    void made.then((copies) => {
      if (this.latest === latest) this.latest = undefined;
      if (copies.length === 0 || bench.selection !== expected) return;
      if (this.latest?.of === expected) this.latest.of = copies;
      bench.select(copies);
      bench.camera.reveal(centerOf(bench.world, copies));
    });
  }
}
