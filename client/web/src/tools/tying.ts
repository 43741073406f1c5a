import { lengthOf, settled, type Route } from "tautline/route";
import type { PartId } from "tautline/structure";
import { clamp, down, type Vec } from "tautline/vec";
import { routeOf } from "tautline/world";
import { inMetres, paintFigure, paintLengthAndAngle } from "../view/dimensions";
import { paintHalos } from "../view/halos";
import type { Pen } from "../view/pen";
import { pickBody, pickTie } from "../view/picking";
import type { Line } from "./choices";
import { sketching } from "./shapes";
import type { End, NewBody, NewTie, Sketch } from "./sketch";
import { discAt, isSameDisc, snapPoint, toMetres } from "./snapping";
import { following, type Disc, type Locate, type Plan } from "./survey";
import { Threader, type Loop } from "./threading";
import { newPeg, planEndsOver, planNewEnd, type Drag } from "./tie-ends";
import type { Bench, Fork, Stroke, Tool } from "./tool";
import { usualReel, usualStiffness } from "./usual";

const beadSpacing = 16; // px
const maxBeads = 60;

/** Of the span. A bridge then sags by a sixth of that span. */
const ropeSlack = 0.08;

/** rad. On less than this, rounding could decide whether a string lies on a body or goes all the way round it. */
const leastWrap = 0.01;

const typedReel = ({ choices }: Bench, route: Route) =>
  usualReel(route, { to: choices.typed("winch", "to"), speed: choices.typed("winch", "speed") });

/** What that kind of tie needs besides its ends. */
function fieldsFor(bench: Bench, line: Line, ends: NewTie["ends"], route: Route): NewTie["fields"] {
  const { choices, world } = bench;
  const length = choices.typed(line, "length");
  if (line === "rod") return { length };
  if (line === "spring") {
    const mass = Math.max(...ends.map((end) => (end.fixed ? 0 : end.mass))) || 1;
    const usual = usualStiffness(mass, length ?? lengthOf(route), world.structure.gravity);
    return { length, stiffness: choices.typed(line, "stiffness") ?? usual };
  }
  if (line !== "rope")
    return { length, wraps: choices.isOn("wraps"), reel: line === "winch" ? typedReel(bench, route) : undefined };
  const total = length ?? (1 + ropeSlack) * lengthOf(route);
  const spacings = (total - ends[0].radius - ends[1].radius) / toMetres(bench, beadSpacing);
  return { length: total, beads: Math.round(clamp(spacings - 1, 1, maxBeads)) };
}

/** A length that was typed must not snatch the bodies together, or a rod's thrust them apart. A spring's may. */
function faultOf({ choices, world }: Bench, line: Line, route: Route): string | undefined {
  const [typed, span] = [choices.typed(line, "length"), lengthOf(route)];
  if (typed === undefined || line === "spring") return undefined;
  if ((line === "rod" ? Math.abs(span - typed) : span - typed) <= 0.001 * typed + 4 * world.accuracy) return undefined;
  const way = route.bends.length > 0 ? `that way round is ${inMetres(span)} long` : `those are ${inMetres(span)} apart`;
  return `${way}, but the ${line}'s length is set to ${inMetres(typed)}`;
}

/** With the exact places of its bodies, since the server is told only the turns and the whole laps. */
function routeOver(loops: readonly Loop[], ends: NewTie["ends"], locate: Locate): Route<Loop> {
  if (loops.length === 0) return { a: ends[0].position, bends: [], b: ends[1].position };
  const [a, b] = ends.map((end) => ("id" in end ? locate(end) : end.position));
  const bends = loops.map((loop) => ({ ...loop, body: loop.disc.id, center: locate(loop.disc) }));
  return settled(
    { a, bends, b },
    ends.map((end) => ("id" in end ? end.id : end)),
    leastWrap,
  );
}

function planTie(
  bench: Bench,
  line: Line,
  first: Disc | undefined,
  drag: Drag,
  threader?: Threader,
): Plan<Sketch> | undefined {
  const under = drag.end && discAt(bench, drag.end);
  const passing = under && threader?.tipRounding(under);
  const isBack = !!under && !!first && isSameDisc(bench, under, first);
  const last = passing || isBack ? undefined : under;
  const from = first ?? newPeg(bench, snapPoint(bench, drag.start)());
  const loops = threader?.loopsShortOf(last) ?? [];
  const planEnds: Plan<NewTie["ends"]> | undefined =
    loops.length > 0
      ? planEndsOver(bench, line, loops, [first, last], drag)
      : last
        ? () => [from, last]
        : planNewEnd(bench, line, from, drag);
  if (!planEnds || (isBack && loops.length === 0 && bench.choices.typed(line, "length") === undefined))
    return undefined;
  const isNew = (end: End): end is NewBody => !("id" in end);
  const [a, b] = bench.workshop.survey.estimate(planEnds);
  if (passing || (isBack && loops.length > 0)) {
    const tie = { line, ends: [a, { ...b, position: passing || from.position }] as const, over: loops, fields: {} };
    const fault = passing
      ? "let go clear of the wheel, or on its middle to tie the string there"
      : "a string needs two different bodies";
    return () => ({ bodies: [a].filter(isNew), tie, fault });
  }
  const over = threader?.loopsBetween(a.position, b.position, last) ?? [];
  return (locate) => {
    const ends = planEnds(locate);
    const route = routeOver(over, ends, locate);
    const tie = { line, ends, over: route.bends, fields: fieldsFor(bench, line, ends, route) };
    return { bodies: ends.filter(isNew), tie, fault: faultOf(bench, line, route) };
  };
}

function paintSize(pen: Pen, { tie }: Sketch, point: Vec): void {
  if (!tie) return;
  const [{ position: a }, { position: b }] = tie.ends;
  if (tie.over.length === 0) paintLengthAndAngle(pen, a, b, down, tie.fields.length);
  else paintFigure(pen, inMetres(tie.fields.length ?? lengthOf({ a, bends: tie.over, b })), point);
}

/** An end on nothing gets a new body, so one stroke makes a pendulum. */
function tying(bench: Bench, line: Line, start: Vec): Stroke {
  const first = discAt(bench, start);
  const wraps = (line === "string" || line === "winch") && bench.choices.isOn("wraps");
  const threader = wraps ? new Threader(bench, first?.position ?? snapPoint(bench, start)(), first) : undefined;
  const planTo = (end: Vec | undefined) =>
    planTie(bench, line, first && following(bench.world, first), { start, end }, threader);
  return { ...sketching(bench, start, planTo, paintSize), move: (point) => threader?.move(point) };
}

const wrapping: Fork = {
  caption: "At a body",
  name: "wraps",
  ways: [
    ["Wrap", true],
    ["Pass", false],
  ],
};

const tyingTool = (line: Line, options: Tool["options"] = {}): Omit<Tool, "name" | "key" | "hint"> => ({
  icon: line,
  needs: "build",
  options: {
    material: "ball",
    measures: [
      [line, "length"],
      [line, "angle"],
      ["ball", "radius"],
    ],
    ...options,
  },
  target: ({ world, reach }, point) => pickBody(world, point, reach),
  begin: (bench, start) => tying(bench, line, start),
});

export const string: Tool = {
  name: "String",
  key: "s",
  hint: "Drag between two bodies, round a wheel, or across empty space for a pendulum.",
  ...tyingTool("string", { fork: wrapping }),
};

export const rope: Tool = {
  name: "Rope",
  key: "r",
  hint: "Drag between two bodies. A rope has weight, sags, and catches things.",
  ...tyingTool("rope"),
};

export const rod: Tool = {
  name: "Rod",
  key: "i",
  hint: "Drag between two bodies, or on from one. A rod pushes as well as pulls.",
  ...tyingTool("rod"),
};

export const spring: Tool = {
  name: "Spring",
  key: "k",
  hint: "Drag between two bodies, or down through empty space for a weight on a spring.",
  ...tyingTool("spring", {
    measures: [
      ["spring", "length"],
      ["spring", "stiffness"],
      ["ball", "radius"],
    ],
  }),
};

function stringAt({ world, reach }: Bench, point: Vec): PartId | undefined {
  const tie = pickBody(world, point, reach) ? undefined : pickTie(world, point, reach);
  return tie?.kind === "string" ? tie : undefined;
}

function addReel(bench: Bench, part: PartId): boolean {
  const { world, editor, workshop } = bench;
  const cord = world.structure.tie(part);
  if (!cord) return false;
  void workshop.submit({
    plan: () => ({ reel: typedReel(bench, routeOf(world, cord)) }),
    paint: (pen, _, now) => paintHalos(pen, now, [part], pen.palette.accent),
    send: (fields) => editor.change(part, fields),
  });
  return true;
}

export const winch: Tool = {
  name: "Winch",
  key: "h",
  hint: "Press a string to wind it in, or drag to draw one that is wound in.",
  ...tyingTool("winch", {
    fork: wrapping,
    measures: [
      ["winch", "to"],
      ["winch", "speed"],
      ["ball", "radius"],
    ],
  }),
  target: (bench, point) => stringAt(bench, point) ?? pickBody(bench.world, point, bench.reach),
  begin(bench, start) {
    const [pressed, drawing] = [stringAt(bench, start), tying(bench, "winch", start)];
    if (!pressed) return drawing;
    return {
      ...drawing,
      finish: (point, dragged) => (dragged ? drawing.finish?.(point, dragged) : addReel(bench, pressed)),
    };
  },
};
