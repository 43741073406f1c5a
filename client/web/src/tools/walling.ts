import { keys } from "tautline/generated";
import { least } from "tautline/lists";
import {
  add,
  between,
  distance,
  distanceToSegment,
  fullTurn,
  radiansBetween,
  right,
  scale,
  sub,
  turned,
  type Vec,
} from "tautline/vec";
import { keyNamed } from "../panels/controls";
import { inMetres, paintFigure, paintLengthAndAngle } from "../view/dimensions";
import type { Pen } from "../view/pen";
import { arcOf, bulgeOf, middleOf, usualBulge, type WallEnd, type WallShape } from "tautline/walls";
import { sketching } from "./shapes";
import type { Sketch } from "./sketch";
import { alongLine, snapPoint, typedEnd, wallEndNear } from "./snapping";
import type { Plan } from "./survey";
import type { Bench, Tool } from "./tool";

// The tools that draw walls. One that goes on from an arc's end, or an arc from any wall's, does so without a kink.

/** How far to the side of an arc's direction a straight wall may be drawn, for each metre along it. */
const smoothSlope = 0.12;

/** rad by which an arc may set out to the side of a wall's direction. */
const smoothAngle = 0.7;

/** rad to which an arc that nothing else decides is rounded, if it is close. */
const roundSweep = { step: fullTurn / 4, within: 0.25 };

/** m that a ring is left open, since a wall's ends must be as far apart as the shortest string is long. */
const ringGap = 2 * (keyNamed(keys.string, "length").min ?? 0);

/** Of its width: a trail that comes back this close to its start is a ring. */
const closingShare = 0.15;

const maxTrailPoints = 1000;

function planWall(bench: Bench, a: Vec, joint: WallEnd | undefined, pointer?: Vec): Plan<Sketch> | undefined {
  const smooth = pointer && joint?.isCurved ? alongLine(bench, a, joint.onward, pointer, smoothSlope) : undefined;
  const b =
    typedEnd(bench, "wall", right, pointer)?.(a) ??
    (pointer && (wallEndNear(bench, pointer)?.point ?? smooth ?? snapPoint(bench, pointer)(a)));
  const material = bench.choices.material("wall");
  return b && distance(a, b) > 0 ? () => ({ wall: { a, b, material } }) : undefined;
}

export const wall: Tool = {
  name: "Wall",
  icon: "wall",
  key: "w",
  hint: "Drag to draw a wall.",
  needs: "build",
  options: {
    material: "wall",
    measures: [
      ["wall", "length"],
      ["wall", "angle"],
    ],
  },
  begin(bench, start) {
    const joint = wallEndNear(bench, start);
    const a = joint?.point ?? snapPoint(bench, start)();
    return sketching(
      bench,
      start,
      (pointer) => planWall(bench, a, joint, pointer),
      (pen, sketch) => sketch.wall && paintLengthAndAngle(pen, a, sketch.wall.b, right),
    );
  },
};

/** The sweep (rad) of the arc that goes on smoothly from the joint to `b`, if the one that was drawn is about that. */
function smoothSweep(joint: WallEnd | undefined, b: Vec, drawn?: number): number | undefined {
  if (!joint) return undefined;
  const sweep = 2 * radiansBetween(joint.onward, sub(b, joint.point));
  const isMeant = drawn === undefined ? Math.abs(sweep) < 0.8 * fullTurn : Math.abs(sweep - drawn) / 2 <= smoothAngle;
  return isMeant ? sweep : undefined;
}

/** The trail's furthest point from its start, if it has come back there after that. */
function farSideOf(trail: Vec[], reach: number): Vec | undefined {
  let [far, width] = [trail[0], 0];
  for (const point of trail) {
    const away = distance(point, trail[0]);
    if (away > width) [far, width] = [point, away];
    if (width > 4 * reach && away <= Math.max(2 * reach, closingShare * width)) return far;
  }
  return undefined;
}

/** A loop that goes on from a wall stays open by a quarter, or no ball could come in along that wall. */
function ringThrough(a: Vec, far: Vec, joint: WallEnd | undefined): WallShape {
  const sweep = smoothSweep(joint, far);
  const loop = sweep === undefined ? undefined : arcOf({ a, b: far, through: bulgeOf(a, far, sweep) });
  const center = loop?.center ?? between(a, far, 0.5);
  const degrees = loop ? 270 * Math.sign(loop.sweep) : 360 * (1 - ringGap / (fullTurn * distance(a, center)));
  const [b, through] = [degrees, degrees / 2].map((angle) => add(center, turned(sub(a, center), angle)));
  return { a, b, through };
}

/** The arc that the pointer's trail comes closest to. */
function arcAlong(bench: Bench, a: Vec, joint: WallEnd | undefined, trail: Vec[], pointer: Vec): WallShape | undefined {
  const { reach } = bench;
  const farSide = farSideOf(trail, reach);
  if (farSide) return ringThrough(a, farSide, joint);

  const farJoint = wallEndNear(bench, pointer);
  const b = farJoint?.point ?? snapPoint(bench, pointer)(a);
  if (distance(a, b) === 0) return undefined;
  const far = least(trail, (point) => -Math.min(distance(point, trail[0]), distance(point, pointer))) ?? a;
  const isCurved = distanceToSegment(far, trail[0], pointer) > Math.max(reach, distance(a, b) / 20);
  const drawn = isCurved ? arcOf({ a: trail[0], b: pointer, through: far })?.sweep : undefined;
  const backwards = smoothSweep(farJoint, a, drawn && -drawn);
  const smooth = smoothSweep(joint, b, drawn) ?? (backwards && -backwards);
  if (smooth !== undefined) return { a, b, through: smooth === 0 ? undefined : bulgeOf(a, b, smooth) };
  if (drawn === undefined) return { a, b, through: usualBulge(a, b) };
  const round = roundSweep.step * Math.round(drawn / roundSweep.step);
  const isRound = bench.choices.isOn("grid") && Math.abs(round - drawn) <= roundSweep.within && round % fullTurn !== 0;
  return { a, b, through: bulgeOf(a, b, isRound ? round : drawn) };
}

/** The same shape from the same `a`, grown or shrunk to any radius that was typed. */
function withTypedRadius({ choices }: Bench, shape: WallShape): WallShape {
  const [typed, arc] = [choices.typed("arc", "radius"), arcOf(shape)];
  if (typed === undefined || !arc) return shape;
  const scaled = (point: Vec): Vec => add(shape.a, scale(sub(point, shape.a), typed / arc.radius));
  return { a: shape.a, b: scaled(shape.b), through: scaled(middleOf(shape)) };
}

function paintRadiusAndSweep(pen: Pen, { wall: shape }: Sketch, point: Vec): void {
  const arc = shape && arcOf(shape);
  if (arc)
    paintFigure(pen, `radius ${inMetres(arc.radius)} · ${Math.round((360 * Math.abs(arc.sweep)) / fullTurn)}°`, point);
}

export const arc: Tool = {
  name: "Arc",
  icon: "arc",
  key: "a",
  hint: "Drag along a curve for a bowl or a loop. It goes on smoothly from a wall's end.",
  needs: "build",
  options: { material: "wall", measures: [["arc", "radius"]] },
  begin(bench, start) {
    const joint = wallEndNear(bench, start);
    const a = joint?.point ?? snapPoint(bench, start)();
    let trail = [start];
    const planTo = (pointer: Vec | undefined): Plan<Sketch> | undefined => {
      const shape = pointer && arcAlong(bench, a, joint, trail, pointer);
      const made = shape && { ...withTypedRadius(bench, shape), material: bench.choices.material("wall") };
      return made && (() => ({ wall: made }));
    };
    return {
      ...sketching(bench, start, planTo, paintRadiusAndSweep),
      move(point) {
        if (trail.push(point) > maxTrailPoints) trail = trail.filter((_, i) => i % 2 === 0);
      },
    };
  },
};
