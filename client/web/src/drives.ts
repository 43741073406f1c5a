import type { Drive } from "tautline/structure";
import { add, fullTurn, pair, scale, type Vec } from "tautline/vec";

const pathSegments = 48;

/** Hz. The eye can follow it. */
export const usualFrequency = 0.5;

/** Where a driven body is at that phase (rad). */
const placeAt = ({ origin, sine, cosine }: Drive, phase: number): Vec =>
  add(origin, add(scale(sine, Math.sin(phase)), scale(cosine, Math.cos(phase) - 1)));

/** All the way round its cycle. */
export const pathOf = (drive: Drive): Vec[] =>
  Array.from({ length: pathSegments + 1 }, (_, i) => placeAt(drive, (fullTurn * i) / pathSegments));

/** The keys of a body that has this drive. A drive starts at the phase 0, so the body goes to its origin. */
export const drivenBy = ({ origin, frequency, sine, cosine }: Drive) => ({
  position: pair(origin),
  drive: { frequency, sine: pair(sine), cosine: pair(cosine) },
});
