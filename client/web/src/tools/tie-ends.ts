import { tangentPoint, type Bend } from "tautline/route";
import { add, distance, dot, down, leftOf, right, roundBelow, scale, sub, unit, type Vec } from "tautline/vec";
import { isWheel } from "../fittings";
import { downIn } from "../measure/pivot";
import type { Line } from "./choices";
import { newBody, radiusOf } from "./shapes";
import type { End, NewBody, NewTie } from "./sketch";
import { alongLine, snapPoint, snapToTouch, typedEnd } from "./snapping";
import type { Disc, Plan } from "./survey";
import type { Loop } from "./threading";
import type { Bench } from "./tool";

// The bodies that a tie gets at an end that is on nothing.

/** How far to the side of plumb or level a string may be drawn from a wheel, for each metre along it. */
const squareSlope = { grid: 0.25, free: 0 };

/** The sine of the angle above a wheel from which a string's end is a peg, and not a ball that would fall. */
const pegRise = 0.35;

/** Of two new weights on one string, the second is so many times as heavy, so that they start to move. */
const overweight = 1.2;

/** The pointer's way. A tap has no end. */
export interface Drag {
  readonly start: Vec;
  readonly end?: Vec;
}

/** It is smaller than the ball, so that pendulums can hang side by side and touch. */
export const newPeg = (bench: Bench, position: Vec, ballRadius = radiusOf(bench, "ball")): NewBody =>
  newBody(bench, "peg", position, Math.min(radiusOf(bench, "peg"), roundBelow(ballRadius / 2) || Infinity));

const newBall = (bench: Bench, position: Vec): NewBody => newBody(bench, "ball", position, radiusOf(bench, "ball"));

/** A ball from what is fixed, under a free wheel, or on a rod, for the next rod to start on. Otherwise a peg. */
export function planNewEnd(bench: Bench, line: Line, from: End, drag: Drag): Plan<NewTie["ends"]> | undefined {
  const typed = typedEnd(bench, line, down, drag.end);
  const aim = typed ?? (drag.end && snapPoint(bench, drag.end));
  if (!aim || distance(aim(from.position), from.position) <= from.radius) return undefined;
  const near = typed?.(drag.start) ?? drag.end ?? drag.start;
  const hangs = !from.fixed && isWheel(from) && dot(sub(near, from.position), downIn(bench.world.structure)) > 0;
  const body = from.fixed || hangs || line === "rod" ? newBall(bench, near) : newPeg(bench, near, from.radius);
  const touching = body.fixed || (typed && "id" in from) ? undefined : snapToTouch(bench, body);
  const isPlumb = Math.abs(near.x - drag.start.x) <= bench.reach;
  return (locate) => {
    const aimed = aim("id" in from ? locate(from) : from.position);
    const position = touching?.(locate) ?? aimed;
    if (!touching || "id" in from) return [from, { ...body, position }];
    // A new peg follows a ball that snaps to its neighbour, or the ball would swing away again.
    const { x, y } = from.position;
    const peg = typed ? add(position, sub(from.position, aimed)) : { x: isPlumb ? position.x : x, y };
    return [
      { ...from, position: peg },
      { ...body, position },
    ];
  };
}

/** A new body about at the point. `sense` is 1 if the string runs from the loop to it, and -1 if the other way. */
function planBeyond(bench: Bench, loop: Loop, sense: number, point: Vec, isWinch: boolean): Plan<NewBody> {
  const rise = -dot(unit(sub(point, loop.center)), unit(downIn(bench.world.structure)));
  const body = isWinch || rise > pegRise ? newPeg(bench, point) : newBall(bench, point);
  const touching = body.fixed ? undefined : snapToTouch(bench, body);
  const slope = squareSlope[bench.choices.isOn("grid") ? "grid" : "free"];
  const inLine = (bend: Bend): Vec | undefined =>
    [right, down, leftOf(right), scale(right, -1)]
      .map((way) => alongLine(bench, tangentPoint(bend, scale(way, sense)), way, point, slope))
      .find(Boolean);
  const onGrid = snapPoint(bench, point)();
  return (locate) => ({
    ...body,
    position: touching?.(locate) ?? inLine({ ...loop, center: locate(loop.disc) }) ?? onGrid,
  });
}

/** For a string that runs round something. A new end is a ball, unless it is above its wheel or holds the winch. */
export function planEndsOver(
  bench: Bench,
  line: Line,
  loops: Loop[],
  [first, last]: (Disc | undefined)[],
  { start, end = start }: Drag,
): Plan<NewTie["ends"]> {
  const planA = first ? () => first : planBeyond(bench, loops[0], -1, start, line === "winch" && !last?.fixed);
  const planB = last
    ? () => last
    : planBeyond(bench, loops[loops.length - 1], 1, end, line === "winch" && first?.fixed === false);
  const mayDiffer = !first && !last && bench.choices.preset("ball") && loops.every(({ disc }) => disc.fixed);
  return (locate) => {
    const [a, b] = [planA(locate), planB(locate)];
    return [a, mayDiffer && !a.fixed && !b.fixed ? { ...b, mass: overweight * b.mass } : b];
  };
}
