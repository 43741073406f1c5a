import { add, degreesBetween, distance, scale, sub, turned, type Vec } from "tautline/vec";
import type { Pen } from "./pen";

// The figures that are shown while something is drawn or moved. Points are in the world.

const arcRadius = 36; // px
const arcSegments = 16;

/** In metres, as the fields take it. */
export const inMetres = (value: number): string => `${Number(value.toPrecision(4))} m`;

/** Above the point, where a finger does not hide it. */
export function paintFigure(pen: Pen, text: string, at: Vec): void {
  const { x, y } = pen.camera.toScreen(at);
  pen.tag(text, { x: x + 24, y: Math.max(y - 44, 14) }, pen.palette.ink, pen.palette.ground);
}

/** The line's length, and its angle from the direction `base`. */
export function paintLengthAndAngle(pen: Pen, from: Vec, to: Vec, base: Vec, length = distance(from, to)): void {
  if (distance(from, to) === 0) return;
  const { camera, palette } = pen;
  const angle = degreesBetween(base, sub(to, from));
  const around = (degrees: number, pixels: number): Vec =>
    camera.toScreen(add(from, scale(turned(base, degrees), pixels / camera.pixelsPerMetre)));
  pen.path([around(0, 0), around(0, 1.5 * arcRadius)]);
  pen.trace(Array.from({ length: arcSegments + 1 }, (_, i) => around((angle * i) / arcSegments, arcRadius)));
  pen.stroke(palette.quiet, 1);
  paintFigure(pen, `${inMetres(length)} · ${Number(angle.toFixed(1))}°`, to);
}
