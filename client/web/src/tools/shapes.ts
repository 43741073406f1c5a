import { distance, roundBelow, roundTo, sub, type Vec } from "tautline/vec";
import { inMetres, paintFigure } from "../view/dimensions";
import { Extent } from "../view/extent";
import type { Pen } from "../view/pen";
import { addSketch, paintSketch, type NewBody, type Sketch } from "./sketch";
import { fineStep, snapPoint, snapToTouch, stepOf, toMetres } from "./snapping";
import type { Plan } from "./survey";
import type { Bench, Stroke, Tool } from "./tool";

// The tools that draw one body or zone.

// In CSS pixels, so that what is built suits the view. Two balls hang from a wheel without touching.
const usualRadii = { ball: 22, peg: 9, wheel: 56, zone: 60 };
const minDraggedRadius = 8;

type Round = keyof typeof usualRadii;
type BodyName = "ball" | "peg" | "wheel" | "eye";

/** What was typed, or else as far as the pointer was pulled (m), or else what suits the view. */
export function radiusOf(bench: Bench, made: Round, pulled = 0): number {
  const step = bench.choices.isOn("grid") ? stepOf(bench) / 5 : fineStep(bench);
  return (
    bench.choices.typed(made, "radius") ??
    (pulled < toMetres(bench, minDraggedRadius) ? roundBelow(toMetres(bench, usualRadii[made])) : roundTo(pulled, step))
  );
}

export function newBody({ choices }: Bench, name: BodyName, position: Vec, radius: number): NewBody {
  const material = choices.material(name === "eye" ? "peg" : name);
  const fixed = name === "wheel" ? !choices.isOn("freeWheels") : name !== "ball";
  return { name, position, radius, mass: material.mass ?? 1, fixed, material };
}

/** A stroke that shows its sketch with figures, and adds it. `planTo` gets no point for a tap. */
export function sketching(
  bench: Bench,
  start: Vec,
  planTo: (point: Vec | undefined) => Plan<Sketch> | undefined,
  paintFigures: (pen: Pen, sketch: Sketch, point: Vec) => void,
): Stroke {
  const planAt = (point: Vec): Plan<Sketch> | undefined => planTo(point === start ? undefined : point);
  return {
    finish(point) {
      const plan = planAt(point);
      if (plan) addSketch(bench, plan);
      return !!plan;
    },
    paint(pen, point) {
      const plan = planAt(point);
      if (!plan) return;
      const sketch = bench.workshop.survey.estimate(plan);
      paintSketch(pen, sketch, bench.world.structure, 0.7);
      paintFigures(pen, sketch, point);
    },
  };
}

function planDisc(bench: Bench, name: BodyName, center: Vec, rim = center): Plan<Sketch> {
  const body = newBody(bench, name, center, name === "eye" ? 0 : radiusOf(bench, name, distance(center, rim)));
  const [touching, onGrid] = [snapToTouch(bench, body), snapPoint(bench, center)()];
  return (locate) => ({ bodies: [{ ...body, position: touching?.(locate) ?? onGrid }] });
}

const discTool = (name: BodyName): Omit<Tool, "name" | "key" | "hint"> => ({
  icon: name,
  needs: "build",
  options: name === "eye" ? {} : { material: name, measures: [[name, "radius"]] },
  preview(pen, bench, point) {
    const sketch = bench.workshop.survey.estimate(planDisc(bench, name, point));
    paintSketch(pen, sketch, bench.world.structure, 0.2);
  },
  begin: (bench, center) =>
    sketching(
      bench,
      center,
      (rim) => planDisc(bench, name, center, rim),
      (pen, { bodies: [{ radius }] = [] }, point) =>
        name !== "eye" && paintFigure(pen, `radius ${inMetres(radius)}`, point),
    ),
});

export const ball: Tool = {
  name: "Ball",
  key: "b",
  hint: "Press to add a ball, or drag to size it.",
  ...discTool("ball"),
};
export const peg: Tool = {
  name: "Peg",
  key: "p",
  hint: "Press to add a fixed peg, or drag to size it.",
  ...discTool("peg"),
};

export const wheel: Tool = {
  name: "Wheel",
  key: "u",
  hint: "Press to add a wheel. Then choose String, and drag round it.",
  ...discTool("wheel"),
  options: {
    ...discTool("wheel").options,
    fork: {
      caption: "Axle",
      name: "freeWheels",
      ways: [
        ["Fixed", false],
        ["Free", true],
      ],
    },
  },
};

export const eye: Tool = {
  name: "Eye",
  key: "y",
  hint: "Press to add a fixed ring. Then choose String, and drag through it.",
  ...discTool("eye"),
};

function planZone(bench: Bench, start: Vec, pointer = start): Plan<Sketch> | undefined {
  const [a, b] = [start, pointer].map((point) => snapPoint(bench, point)());
  if (bench.choices.isOn("roundZones")) {
    const radius = radiusOf(bench, "zone", distance(start, pointer));
    return () => ({ zone: { center: a, radius } });
  }
  const { min, max } = new Extent().include(a).include(b);
  return a.x !== b.x && a.y !== b.y ? () => ({ zone: { min, max } }) : undefined;
}

function paintZoneSize(pen: Pen, { zone }: Sketch, point: Vec): void {
  if (!zone) return;
  if ("center" in zone) return paintFigure(pen, `radius ${inMetres(zone.radius)}`, point);
  const size = sub(zone.max, zone.min);
  paintFigure(pen, `${inMetres(size.x)} × ${inMetres(size.y)}`, point);
}

export const zone: Tool = {
  name: "Zone",
  icon: "zone",
  key: "z",
  hint: "Drag to mark out a goal or a pocket. Balls pass through it.",
  needs: "build",
  options: {
    fork: {
      caption: "Shape",
      name: "roundZones",
      ways: [
        ["Box", false],
        ["Circle", true],
      ],
    },
    measures: [["zone", "radius"]],
  },
  begin: (bench, start) => sketching(bench, start, (pointer) => planZone(bench, start, pointer), paintZoneSize),
};
