import { groupBy } from "tautline/lists";
import { isCord, isSpring, listNames, perStructure, type Tie, type TieKind } from "tautline/structure";
import { clamp, type Vec } from "tautline/vec";
import { axisOf, type World } from "tautline/world";
import type { Camera } from "./camera";
import { ownOr } from "./palette";
import type { Pen } from "./pen";
import { coilOf } from "./springs";
import { curveOf } from "./strings";

// In CSS pixels.
const stringWidth = 1.5;
const springWidth = 1.7;
const rodWidths = { least: 1.5, most: 6 };
const minHollowRod = 4;

/** A tie's colour by its load, in place of its own. */
export type Tint = (kind: TieKind, id: number) => string;

/** The points, in the world, through which it is drawn. `width` is in px. */
export function lineOfTie(tie: Tie, world: World, camera: Camera, width = stringWidth): Vec[] {
  if (isCord(tie)) return curveOf(tie, world, width / camera.pixelsPerMetre);
  return isSpring(tie) ? coilOf(tie, world, camera) : axisOf(world, tie);
}

const meanRodLength = perStructure(({ rods }) => rods.reduce((sum, { length }) => sum + length / rods.length, 0));

export function paintTies(pen: Pen, world: World, weight: number, tint?: Tint): void {
  const { camera, palette } = pen;
  const { structure } = world;
  // A truss that is seen from afar must not become a blot.
  const rodWidth = clamp((meanRodLength(structure) * camera.pixelsPerMetre) / 12, rodWidths.least, rodWidths.most);
  const widths: [TieKind, number][] = [
    ["rod", rodWidth],
    ["spring", tint ? 2.5 : springWidth],
    ["string", tint ? 3 : stringWidth],
  ];
  for (const [kind, usual] of widths) {
    const ties: readonly Tie[] = structure[listNames[kind]];
    const width = usual * weight;
    for (const [color, indices] of groupBy(ties, (tie) => tint?.(kind, tie.id) ?? tie.color)) {
      pen.lines(indices.map((index) => lineOfTie(ties[index], world, camera, width)));
      pen.stroke(typeof color === "string" ? color : ownOr(palette[kind], color, palette), width);
      // A pale core tells a bar from a wall.
      if (kind === "rod" && !tint && width >= minHollowRod)
        pen.faded(0.5, () => pen.stroke(palette.ground, width - 2.5));
    }
  }
}
