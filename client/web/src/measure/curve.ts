import { firstFrom } from "tautline/lists";
import type { Line } from "./quantities";
import type { Row } from "./recording";

/** s of world time. A line between readings that are farther apart would be a guess. */
const maxStep = 0.2001;

export interface Point {
  readonly time: number;
  readonly value: number;
}

/** Stretches of readings, with a gap between each and the next. */
export type Curve = Point[][];

export interface Landmark extends Point {
  readonly kind: "peak" | "trough" | "zero";
}

/** Whether values of that size move so little that it is only rounding. */
export const isFlat = (motion: number, size: number): boolean => motion < 1e-6 * Math.max(size, 1);

const firstRowFrom = (rows: readonly Row[], time: number): number => firstFrom(rows, (row) => row.time, time);

/** One line between two times, with the readings just beyond them that interpolation needs. */
export function curveOf(rows: readonly Row[], { key, column, datum }: Line, from: number, to: number): Curve {
  const curve: Curve = [];
  const maxJump = column.endsWith("_deg") ? 180 : Infinity; // An angle that wraps round has not swung back.
  let before: (Point & { stretch: string }) | undefined;
  for (const { time, samples } of rows.slice(Math.max(firstRowFrom(rows, from) - 2, 0), firstRowFrom(rows, to) + 2)) {
    const sample = samples.get(key);
    const value = sample?.values[column];
    const point = sample && value !== undefined ? { time, value: value - datum, stretch: sample.stretch } : undefined;
    if (point) {
      const isJoined =
        before?.stretch === point.stretch &&
        time - before.time <= maxStep &&
        Math.abs(point.value - before.value) <= maxJump;
      if (isJoined) curve[curve.length - 1].push(point);
      else curve.push([point]);
    }
    before = point;
  }
  return curve;
}

const slope = (a: Point, b: Point): number => (b.value - a.value) / (b.time - a.time);

/** The parabola through three points, by divided differences. */
function parabola(a: Point, b: Point, c: Point): { at(time: number): number; vertex: number } {
  const bend = (slope(b, c) - slope(a, b)) / (c.time - a.time);
  return {
    at: (time) => a.value + (time - a.time) * (slope(a, b) + bend * (time - b.time)),
    vertex: (a.time + b.time - slope(a, b) / bend) / 2,
  };
}

/** Undefined in a gap. */
export function valueAt(curve: Curve, time: number): number | undefined {
  const points = curve.find((stretch) => stretch[0].time <= time && time <= stretch[stretch.length - 1].time);
  if (!points) return undefined;
  const next = points.findIndex((point) => point.time >= time);
  const [a, b] = [points[next - 1], points[next]];
  if (b.time === time) return b.value;
  const nearest = time - a.time < b.time - time ? next - 1 : next;
  if (nearest === 0 || nearest === points.length - 1) return a.value + slope(a, b) * (time - a.time);
  return parabola(points[nearest - 1], points[nearest], points[nearest + 1]).at(time);
}

/** Where the curve turns or crosses zero. These fall between readings, which are too far apart to time a swing by. */
export function landmarksOf(curve: Curve): Landmark[] {
  const landmarks: Landmark[] = [];
  for (const points of curve) {
    if (points.every(({ value }) => isFlat(Math.abs(value - points[0].value), Math.abs(value)))) continue;
    for (let i = 1; i < points.length; i++) {
      const [a, b, c] = [points[i - 1], points[i], points[i + 1] ?? points[i]];
      if (a.value * b.value < 0) landmarks.push({ kind: "zero", time: a.time - a.value / slope(a, b), value: 0 });
      if ((b.value - a.value) * (b.value - c.value) <= 0) continue;
      const fit = parabola(a, b, c);
      landmarks.push({ kind: b.value > a.value ? "peak" : "trough", time: fit.vertex, value: fit.at(fit.vertex) });
    }
  }
  return landmarks;
}
