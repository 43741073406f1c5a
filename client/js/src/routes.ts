import { Turn, type RouteRun } from "../generated/tautline/v1/world_pb.js";
import { fileUnder } from "./lists.js";
import { distance, fullTurn, zero } from "./vec.js";
import { ProtocolError } from "./protocol.js";
import { lengthNow, positionOf, type World, type Wrap } from "./world.js";

type Routes = Pick<World, "wraps" | "lengths">;

/**
 * rad; stands for the angle of a wrap in a snapshot that lacks it. With 0, a body that the string's end has yet to pass
 * could read as wrapped by half a turn.
 */
const clearOfIt = -fullTurn / 4;

/** Catches and leavings in a row, past which two routes are taken to have no more in common. */
const maxChangesInARow = 32;

/** Joins the runs of one snapshot, as docs/snapshots.md describes them. */
export function routesIn(runs: readonly RouteRun[]): Routes {
  const [wraps, lengths] = [new Map<number, Wrap[]>(), new Map<number, number>()];
  for (const { strings, bodies, turns, angles: exact, sixteenths, reeled, lengths: metres } of runs) {
    const angles = exact.length > 0 ? exact : sixteenths.map((count) => (Number(count) * fullTurn) / 16);
    if ([bodies, turns, angles].some(({ length }) => length !== strings.length) || metres.length !== reeled.length)
      throw new ProtocolError("a snapshot's routes have columns of different lengths");
    let id = 0;
    strings.forEach((step, i) => {
      const angle = angles[i];
      fileUnder(wraps, (id += Number(step)), { body: Number(bodies[i]), turn: turns[i] === Turn.CCW ? 1 : -1, angle });
    });
    id = 0;
    reeled.forEach((step, i) => lengths.set((id += Number(step)), metres[i]));
  }
  return { wraps, lengths };
}

/** How many wraps of each list come before the nearest that both have; all of them if there is none. */
function beforeShared(was: readonly Wrap[], will: readonly Wrap[]): [left: number, caught: number] {
  for (let changes = 0; changes < Math.min(was.length + will.length, maxChangesInARow); changes++) {
    for (let i = 0; i <= changes && i < was.length; i++) {
      const other: Wrap | undefined = will[changes - i];
      if (was[i].body === other?.body && was[i].turn === other.turn) return [i, changes - i];
    }
  }
  return [was.length, will.length];
}

/** The wraps of both lists, for a string that starts at the body `first`. */
function blended(world: World, first: number, was: readonly Wrap[], will: readonly Wrap[], share: number): Wrap[] {
  const both: Wrap[] = [];
  const add = (wrap: Wrap, from: number, to: number): number =>
    both.push({ ...wrap, angle: from + (to - from) * share });
  const placeOf = (body: number) => positionOf(world, body) ?? zero;
  const wayTo = ({ body }: Wrap): number => distance(placeOf(body), placeOf(both[both.length - 1]?.body ?? first));
  for (;;) {
    const [leftCount, caughtCount] = beforeShared(was, will);
    let left = 0;
    for (const caught of will.slice(0, caughtCount)) {
      // A body that is new or an eye came by an edit, which shows only from the later snapshot on.
      if (!world.structure.body(caught.body)?.radius) continue;
      // Where the string has both left bodies and caught others, the nearer to the last stop comes first.
      for (; left < leftCount && wayTo(was[left]) <= wayTo(caught); left++) add(was[left], was[left].angle, clearOfIt);
      add(caught, clearOfIt, caught.angle);
    }
    for (; left < leftCount; left++) add(was[left], was[left].angle, clearOfIt);
    if (leftCount === was.length) return both;
    add(was[leftCount], was[leftCount].angle, will[caughtCount].angle);
    [was, will] = [was.slice(leftCount + 1), will.slice(caughtCount + 1)];
  }
}

/** Takes the routes of `world`, whose bodies have moved on already, `share` of the way to those of `later`. */
export function routesBetween(world: World, later: World, share: number): Routes {
  const [wraps, lengths] = [new Map(world.wraps), new Map(world.lengths)];
  for (const id of new Set([...wraps.keys(), ...lengths.keys(), ...later.wraps.keys()])) {
    const [cord, next] = [world.structure.string(id), later.structure.string(id)];
    if (!cord || cord.a !== next?.a || cord.b !== next.b) continue;
    const both = blended(world, cord.a, wraps.get(id) ?? [], later.wraps.get(id) ?? [], share);
    if (both.length > 0) wraps.set(id, both);
    if (cord.reel) lengths.set(id, lengthNow(world, cord) * (1 - share) + lengthNow(later, next) * share);
  }
  return { wraps, lengths };
}
