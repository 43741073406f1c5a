import { perStructure, type Cord } from "tautline/structure";
import { add, clamp, heading, scale, type Vec } from "tautline/vec";
import { axisOf, lengthNow, positionAt, routeOf, type World } from "tautline/world";
import { pathOf } from "../drives";
import { isEye, isWheel } from "../fittings";
import { colorOf, legible } from "./palette";
import type { Pen } from "./pen";

// The marks that tell what a body or a string does: wheels, eyes, winches and the paths of drives.

// In CSS pixels.
const minWheelRadius = 7;
const eyeRadius = 5;
const drumRadius = 8;
const crankLength = 15;
const windingPerRadian = 24; // Of string, so that a crank turns at a pace that the eye can follow.

const maxMarks = 600;

/** rad of string on a body over which it comes to look like a wheel. A ball in a sling has less than a pulley. */
const wheelAngles = { fixed: 0.6, free: 2.4, fade: 0.5 };

const markedIn = perStructure(({ bodies, strings }) => ({
  fittings: [...bodies.keys()].filter((index) => isWheel(bodies[index]) || isEye(bodies[index])),
  drives: bodies.flatMap(({ drive }) => drive ?? []).slice(0, maxMarks),
  winches: strings.filter(({ reel }) => reel).slice(0, maxMarks),
}));

export function paintDrivePaths(pen: Pen, { structure }: World, weight: number): void {
  pen.faded(0.35, () => pen.lines(markedIn(structure).drives.map(pathOf)).stroke(pen.palette.quiet, 2 * weight));
}

/** By a body's index, how much it looks like a wheel or an eye, from 0 to 1. */
function fittingsIn(world: World): Map<number, number> {
  const { structure } = world;
  const shares = new Map(markedIn(structure).fittings.map((index) => [index, 1]));
  for (const id of world.wraps.size <= maxMarks ? world.wraps.keys() : []) {
    const cord = structure.string(id);
    for (const { body, radius, angle } of cord ? routeOf(world, cord).bends : []) {
      const index = structure.indexOf(body);
      const beyond = angle - wheelAngles[structure.bodies[index].fixed ? "fixed" : "free"];
      shares.set(index, clamp(radius === 0 ? 1 : beyond / wheelAngles.fade, shares.get(index) ?? 0, 1));
    }
  }
  return shares;
}

/** A rim and a hub, on a disc that is there already. It has no spokes, since bodies do not spin. Sizes are in px. */
export function markWheel(pen: Pen, center: Vec, radius: number, color: string, share = 1): void {
  if (radius < minWheelRadius || share === 0) return;
  pen.faded(0.6 * share, () => pen.circle(center, radius - clamp(radius / 5, 2.5, 9)).fill(pen.palette.ground));
  pen.circle(center, clamp(radius / 5, 2.5, 8)).fill(color);
  pen.faded(share, () => pen.circle(center, clamp(radius / 14, 1, 3)).fill(pen.palette.ground));
}

export function markEye(pen: Pen, center: Vec, color: string, weight = 1): void {
  pen.circle(center, eyeRadius * weight).fill(pen.palette.ground);
  pen.stroke(color, 2.5 * weight);
}

/** A drum with a crank, which has wound in or paid out to that `length` (m). */
export function markWinch(pen: Pen, at: Vec, length: number, color: string, weight = 1): void {
  const center = pen.camera.toScreen(at);
  const angle = (length * pen.camera.pixelsPerMetre) / windingPerRadian;
  const handle = add(center, scale(heading(-angle), crankLength * weight));
  pen.circle(center, drumRadius * weight).fill(pen.palette.ground);
  pen.stroke(color, 2 * weight);
  pen.path([center, handle]).stroke(color, 2 * weight);
  for (const knob of [center, handle]) pen.circle(knob, 2.8 * weight).fill(color);
}

/** The physics gives a winch no place, so it is drawn at an end that is fixed if there is one. */
function winchOf(world: World, cord: Cord): Vec {
  const [isFixedA, isFixedB] = [cord.a, cord.b].map((end) => world.structure.body(end)?.fixed);
  return axisOf(world, cord)[isFixedB && !isFixedA ? 1 : 0];
}

export function paintFittings(pen: Pen, world: World, weight: number): void {
  const { camera, palette } = pen;
  const { structure } = world;
  for (const [index, share] of fittingsIn(world)) {
    const body = structure.bodies[index];
    const [center, color] = [camera.toScreen(positionAt(world, index)), legible(colorOf(body), palette)];
    if (body.radius === 0) markEye(pen, center, color, weight);
    else markWheel(pen, center, body.radius * camera.pixelsPerMetre, color, share);
  }
  for (const cord of markedIn(structure).winches)
    markWinch(pen, winchOf(world, cord), lengthNow(world, cord), palette.string, weight);
}
