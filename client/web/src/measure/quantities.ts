import { isSpring, isTieKind, type PartId } from "tautline/structure";
import { length, sub } from "tautline/vec";
import { bodiesOf, axisOf, type World } from "tautline/world";
import { pivotOf } from "./pivot";
import type { Subject } from "./recording";
import type { Column } from "./samples";

/** What one plot can show. */
export interface Quantity {
  readonly name: string;
  readonly unit: string;
  readonly of: "body" | "tie" | "world";

  /** A line for each, with the words that follow its subject's name. */
  readonly lines: Partial<Record<Column, string>>;

  /** Potential energy from the origin can dwarf a swing's, so this counts it from the least of the run. */
  readonly isAboveLowest?: boolean;
}

const energyLines = { kinetic_J: "kinetic", potential_J: "potential", total_J: "total" };
const momentumLines = { momentum_x_Ns: "x", momentum_y_Ns: "y" };

// The two coordinates have a plot each, since one axis could not fit a small motion in both.
export const quantities = {
  x: { name: "Position x", unit: "m", of: "body", lines: { x_m: "" } },
  y: { name: "Position y", unit: "m", of: "body", lines: { y_m: "" } },
  speed: { name: "Speed", unit: "m/s", of: "body", lines: { speed_m_per_s: "" } },
  velocity: { name: "Velocity", unit: "m/s", of: "body", lines: { vx_m_per_s: "x", vy_m_per_s: "y" } },
  angle: {
    name: "Angle",
    unit: "°",
    of: "body",
    lines: { angle_deg: "from straight below", heading_deg: "heading from the x axis" },
  },
  momentum: { name: "Momentum", unit: "kg·m/s", of: "body", lines: momentumLines },
  kinetic: { name: "Kinetic energy", unit: "J", of: "body", lines: { kinetic_J: "" } },
  energy: { name: "Energy", unit: "J", of: "body", lines: energyLines },
  energyAbove: { name: "Energy above lowest", unit: "J", of: "body", lines: energyLines, isAboveLowest: true },
  tension: { name: "Tension", unit: "N", of: "tie", lines: { tension_N: "" } },
  worldEnergy: { name: "Whole world's energy", unit: "J", of: "world", lines: energyLines },
  worldMomentum: { name: "Whole world's momentum", unit: "kg·m/s", of: "world", lines: momentumLines },
} satisfies Record<string, Quantity>;

export type QuantityName = keyof typeof quantities;

/** Of a kind of part, or of the world. */
export const subjectOf = (kind: string): string => (isTieKind(kind) ? "tie" : kind);

export interface Line {
  readonly key: string;
  readonly column: Column;
  readonly label: string;

  /** Is taken off each value. */
  readonly datum: number;
}

export function linesOf(quantity: Quantity, subjects: readonly Subject[]): Line[] {
  return subjects
    .filter(({ key }) => subjectOf(key.split(" ")[0]) === quantity.of)
    .flatMap(({ key, name, pivot, leastPotential, columns }) =>
      (Object.entries(quantity.lines) as [Column, string][])
        .filter(([column]) => columns.has(column))
        .map(([column, words]) => ({
          key,
          column,
          datum: quantity.isAboveLowest && column !== "kinetic_J" ? leastPotential : 0,
          label: `${name}${words && `, ${words}`}${column === "angle_deg" ? ` ${pivot}` : ""}`,
        })),
    );
}

/** What someone who selects this part most likely wants to see. */
export function quantityFor(part: PartId, world: World): QuantityName {
  const { structure } = world;
  if (isTieKind(part.kind)) return "tension";
  // A weight on a spring or a pulley goes along a line.
  const guide = structure.ties.find(
    (tie) => (tie.a === part.id || tie.b === part.id) && (isSpring(tie) || bodiesOf(world, tie).length > 2),
  );
  if (guide && isSpring(guide)) {
    const { x, y } = sub(...axisOf(world, guide));
    return Math.abs(x) > Math.abs(y) ? "x" : "y";
  }
  if (!guide && pivotOf(structure, part.id)) return "angle";
  return length(structure.gravity) > 0 ? "y" : "speed";
}
