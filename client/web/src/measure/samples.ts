import type { Readings } from "tautline/protocol";
import type { PartId, Structure } from "tautline/structure";
import { add, degreesBetween, dot, length, right, scale, sub } from "tautline/vec";
import type { Gauges } from "../gauges";
import { keyOf } from "../parts";
import { downIn, pivotOf } from "./pivot";

/** All that is recorded, as the CSV names and orders it. */
export const columns = [
  "x_m",
  "y_m",
  "vx_m_per_s",
  "vy_m_per_s",
  "speed_m_per_s",
  "angle_deg",
  "heading_deg",
  "kinetic_J",
  "potential_J",
  "total_J",
  "momentum_x_Ns",
  "momentum_y_Ns",
  "tension_N",
] as const;
export type Column = (typeof columns)[number];

/** What was read of one part, or of the whole world, at one instant. */
export interface Sample {
  readonly name: string;
  readonly bodyId?: number;

  /** The name of what the angle is about. */
  readonly pivot?: string;

  /** Changes when the values jump without any motion, so that no line is drawn across the jump. */
  readonly stretch: string;
  readonly values: Partial<Record<Column, number>>;
}

export const worldKey = "world";
export const nameOf = (structure: Structure, part: PartId): string => structure.find(part)?.name || keyOf(part);

function sampleWorld({ epoch, kineticEnergy, potentialEnergy, momentum }: Readings): Sample {
  return {
    name: "Whole world",
    stretch: String(epoch),
    values: {
      kinetic_J: kineticEnergy,
      potential_J: potentialEnergy,
      total_J: kineticEnergy + potentialEnergy,
      momentum_x_Ns: momentum?.x ?? 0,
      momentum_y_Ns: momentum?.y ?? 0,
    },
  };
}

function sampleBody(part: PartId, { epoch }: Readings, { motions }: Gauges, structure: Structure): Sample | undefined {
  const [body, motion] = [structure.body(part.id), motions.get(part.id)];
  if (!body || !motion) return undefined;
  const { position, velocity } = motion;
  const pivot = pivotOf(structure, part.id);
  const anchor = pivot && motions.get(pivot.id)?.position;
  const kinetic = (body.mass * dot(velocity, velocity)) / 2;
  const potential = -dot(add(scale(structure.gravity, body.mass), body.force), position); // As the server's total is.
  return {
    name: nameOf(structure, part),
    bodyId: part.id,
    pivot: pivot && nameOf(structure, { kind: "body", id: pivot.id }),
    stretch: `${epoch} ${body.placements}`,
    values: {
      x_m: position.x,
      y_m: position.y,
      vx_m_per_s: velocity.x,
      vy_m_per_s: velocity.y,
      speed_m_per_s: length(velocity),
      angle_deg: anchor && degreesBetween(downIn(structure), sub(position, add(anchor, pivot.offset))),
      heading_deg: pivot || kinetic === 0 ? undefined : degreesBetween(right, velocity),
      kinetic_J: kinetic,
      potential_J: potential,
      total_J: kinetic + potential,
      momentum_x_Ns: body.mass * velocity.x,
      momentum_y_Ns: body.mass * velocity.y,
    },
  };
}

function sampleTie(part: PartId, { epoch }: Readings, gauges: Gauges, structure: Structure): Sample | undefined {
  const tension = gauges.tensionOf(part);
  if (tension === undefined) return undefined;
  return { name: nameOf(structure, part), stretch: String(epoch), values: { tension_N: tension } };
}

/** The world's sample and those of the parts that the readings cover, by their keys. */
export function takeSamples(
  parts: readonly PartId[],
  readings: Readings,
  gauges: Gauges,
  structure: Structure,
): Map<string, Sample> {
  const samples = new Map([[worldKey, sampleWorld(readings)]]);
  for (const part of parts) {
    const sample = (part.kind === "body" ? sampleBody : sampleTie)(part, readings, gauges, structure);
    if (sample) samples.set(keyOf(part), sample);
  }
  return samples;
}
