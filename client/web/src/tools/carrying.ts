import { fileUnder } from "tautline/lists";
import { lengthOf, spansOf } from "tautline/route";
import { isCord, isSpring, type PartId, type Tie } from "tautline/structure";
import { sub, type Vec } from "tautline/vec";
import { bodiesOf, lengthNow, routeOf, type World } from "tautline/world";
import { gather, idsOf, tiesWhere, withEnds } from "../parts";
import { ropeOf } from "../ropes";
import type { Skipped } from "./snapping";

/** A string, a rope or a rod from a body that is moved to one that stays. */
export interface Tether {
  readonly first: Tie;
  readonly body: number;
  readonly anchor: number;
  readonly length: number;

  /** From the anchor's centre to the point that the body's centre swings about. */
  readonly offset: Vec;

  /** A rope's, each with its distance (m) along it from the body. */
  readonly beads: readonly { id: number; along: number }[];
}

/** All that moves when some parts are dragged, and what holds it back. */
export interface Load {
  readonly parts: readonly PartId[];
  readonly tethers: readonly Tether[];

  /** The ties that have only some of their bodies among the parts. */
  readonly pulled?: readonly Tie[];

  /** The ids of what leaves its place, and so cannot be snapped to. */
  readonly lifted?: Skipped;
}

/** By a body's id, the ties that end on it or run round it. */
type Tied = Map<number, Tie[]>;

const otherEnd = ({ a, b }: Tie, id: number): number => (a === id ? b : a);
const offsetAt = (tie: Tie, id: number): Vec => (tie.a === id ? tie.offsetA : tie.offsetB);

/** The bodies that hang from the moved ones alone. Loose bodies on a string do not hang from each other. */
function hangingFrom(world: World, tied: Tied, moved: ReadonlySet<number>): number[] {
  const isFixed = (id: number): boolean => world.structure.body(id)?.fixed === true;
  const neighbours = (id: number): number[] =>
    (tied.get(id) ?? []).flatMap((tie) => bodiesOf(world, tie)).filter((other) => other !== id && !moved.has(other));
  const seen = new Set<number>();
  const loose: number[][] = [];
  let isHeld = [...moved].some(isFixed);
  for (const first of [...moved].flatMap(neighbours)) {
    if (seen.has(first)) continue;
    // A Set's loop also visits what is added during it.
    const group = new Set([first]);
    for (const id of group) {
      seen.add(id);
      if (!isFixed(id)) for (const next of neighbours(id)) group.add(next);
    }
    if ([...group].some(isFixed)) isHeld = true;
    else loose.push([...group]);
  }
  return isHeld ? loose.flat() : [];
}

/** Follows a straight tie from a body, and on along any rope to its far end. */
function follow(world: World, tied: Tied, moved: ReadonlySet<number>, body: number, first: Tie): Tether {
  const { structure } = world;
  const beads: { id: number; along: number }[] = [];
  let [tie, anchor, length] = [first, otherEnd(first, body), lengthNow(world, first)];
  const leadsOn = (id: number): boolean =>
    !moved.has(id) &&
    tied.get(id)?.length === 2 &&
    !!tied.get(id)?.every((link) => isCord(link) && bodiesOf(world, link).length === 2) &&
    !structure.body(id)?.fixed &&
    !!ropeOf(structure, { kind: "body", id });
  while (leadsOn(anchor)) {
    beads.push({ id: anchor, along: length });
    [tie] = (tied.get(anchor) ?? []).filter((next) => next !== tie);
    anchor = otherEnd(tie, anchor);
    length += lengthNow(world, tie);
  }
  return { first, body, anchor, length, beads, offset: sub(offsetAt(tie, anchor), offsetAt(first, body)) };
}

/** A body at the end of a route swings about the nearest bend, unless another on the string is free to give way. */
function tetherOver(world: World, body: number, first: Tie): Tether[] {
  const others = bodiesOf(world, first).filter((id) => id !== body);
  if (![first.a, first.b].includes(body) || others.some((id) => !world.structure.body(id)?.fixed)) return [];
  const route = routeOf(world, first);
  const spans = spansOf(route);
  const [bend, span] =
    first.a === body ? [route.bends[0], spans[0]] : [route.bends[spans.length - 2], spans[spans.length - 1]];
  const offset = sub(sub(first.a === body ? span.to : span.from, bend.center), offsetAt(first, body));
  const length = span.length + Math.max(lengthNow(world, first) - lengthOf(route), 0);
  return [{ first, body, anchor: bend.body, length, offset, beads: [] }];
}

/** So a peg carries its pendulum along, a wheel its weights, and a bob stays within reach of its peg. */
export function loadOf(world: World, selection: readonly PartId[]): Load {
  const { structure } = world;
  const { bodies: chosen, walls, zones } = gather(structure, withEnds(world, selection));
  const tied: Tied = new Map();
  for (const tie of structure.ties) for (const id of new Set(bodiesOf(world, tie))) fileUnder(tied, id, tie);
  const bodies = new Set(chosen.map(({ id }) => id));
  for (const id of hangingFrom(world, tied, bodies)) bodies.add(id);

  const leadsFrom = (id: number, tie: Tie): Tether[] =>
    isSpring(tie)
      ? []
      : bodiesOf(world, tie).length > 2
        ? tetherOver(world, id, tie)
        : [follow(world, tied, bodies, id, tie)];
  const leads = [...bodies].flatMap((id) => (tied.get(id) ?? []).flatMap((tie) => leadsFrom(id, tie)));
  for (const { anchor, beads } of leads) if (bodies.has(anchor)) for (const { id } of beads) bodies.add(id);
  const isCarried = (tie: Tie): boolean => bodiesOf(world, tie).every((id) => bodies.has(id));
  const carried = [...bodies].flatMap((id) => structure.body(id) ?? []);
  return {
    parts: idsOf({ bodies: carried, ...tiesWhere(structure, isCarried), walls, zones }),
    pulled: [...new Set([...bodies].flatMap((id) => tied.get(id) ?? []))].filter((tie) => !isCarried(tie)),
    lifted: { bodies, walls: new Set(walls.map(({ id }) => id)) },
    tethers: leads.filter(({ anchor }) => !bodies.has(anchor)),
  };
}
