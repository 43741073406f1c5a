import type { Spring } from "tautline/structure";
import { add, between, clamp, distance, fullTurn, leftOf, scale, sub, unit, type Vec } from "tautline/vec";
import { axisOf, type World } from "tautline/world";
import type { Camera } from "./camera";

// In CSS pixels.
const coilSpacing = 11; // At the spring's natural length.
const coilRadii = { least: 1.5, most: 10 };
const maxLead = 10; // The straight wire at each end.
const minCoiledLength = 8;

const coilCounts = { least: 4, most: 24 };
const pointsPerCoil = 16;

/** More springs than this are zigzags, which are quicker to draw. */
const maxRoundSprings = 200;

/** Of a coil's radius: how far it leans, as a helix does that is seen from a little to one side. */
const lean = 0.3;

/** One end of a spring, and the radius (m) of the body that hides that much of it. */
export interface Hook {
  readonly position: Vec;
  readonly radius: number;
}

/** The points, in the world, of a spring's wire. It keeps its number of coils, so that they spread and close up. */
export function coilBetween(a: Hook, b: Hook, natural: number, { pixelsPerMetre }: Camera, isRound = true): Vec[] {
  const span = distance(a.position, b.position);
  const bare = span - a.radius - b.radius;
  if (bare * pixelsPerMetre < minCoiledLength) return [a.position, b.position];
  const pixels = (natural - a.radius - b.radius) * pixelsPerMetre;
  const coils = Math.round(clamp(pixels / coilSpacing, coilCounts.least, coilCounts.most));
  const radius = clamp((natural * pixelsPerMetre) / 14, coilRadii.least, coilRadii.most) / pixelsPerMetre;
  const lead = Math.min(maxLead / pixelsPerMetre, bare / 8);
  const along = unit(sub(b.position, a.position));
  const [from, to] = [add(a.position, scale(along, a.radius + lead)), sub(b.position, scale(along, b.radius + lead))];
  const count = coils * (isRound ? pointsPerCoil : 4);
  const wire = Array.from({ length: count + 1 }, (_, i) => {
    const angle = (fullTurn * coils * i) / count;
    const ahead = isRound ? lean * radius * (1 - Math.cos(angle)) : 0;
    return add(between(from, to, i / count), add(scale(along, ahead), scale(leftOf(along), radius * Math.sin(angle))));
  });
  return [a.position, ...wire, b.position];
}

export function coilOf(spring: Spring, world: World, camera: Camera): Vec[] {
  const { structure } = world;
  const [a, b] = axisOf(world, spring);
  const hook = (position: Vec, bodyId: number, { x, y }: Vec): Hook => ({
    position,
    radius: Math.max((structure.body(bodyId)?.radius ?? 0) - Math.hypot(x, y), 0),
  });
  const [first, second] = [hook(a, spring.a, spring.offsetA), hook(b, spring.b, spring.offsetB)];
  return coilBetween(first, second, spring.length, camera, structure.springs.length <= maxRoundSprings);
}
