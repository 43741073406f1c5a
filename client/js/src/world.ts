import { settled, type Bend, type Route, type Turn } from "./route.js";
import { add, type Vec } from "./vec.js";
import { isCord, type Structure, type Tie } from "./structure.js";

/** A body that a string runs round. */
export interface Wrap {
  readonly body: number;
  readonly turn: Turn;

  /** rad. A snapshot's is rough, and only tells the laps. */
  readonly angle: number;
}

/** The world at one instant. */
export interface World {
  readonly epoch: number;
  readonly tick: number;
  readonly time: number;
  readonly clockSpeed: number;

  /** m by which rounding may have moved a body. */
  readonly accuracy: number;
  readonly structure: Structure;

  /** Four for each of the structure's bodies: x, y, and the velocity's x and y. */
  readonly motions: Float64Array;

  /** By a string's id, in order from its `a` to its `b`. It may not touch them all just now; `routeOf` tells. */
  readonly wraps: ReadonlyMap<number, readonly Wrap[]>;

  /** m, by the id of each string that has a reel. They hold in place of the structure's. */
  readonly lengths: ReadonlyMap<number, number>;
}

export const positionAt = ({ motions }: World, index: number): Vec => ({
  x: motions[4 * index],
  y: motions[4 * index + 1],
});
export const velocityAt = ({ motions }: World, index: number): Vec => ({
  x: motions[4 * index + 2],
  y: motions[4 * index + 3],
});

export interface Motion {
  readonly position: Vec;
  readonly velocity: Vec;
}

export const motionAt = (world: World, index: number): Motion => ({
  position: positionAt(world, index),
  velocity: velocityAt(world, index),
});

export function positionOf(world: World, bodyId: number): Vec | undefined {
  const index = world.structure.indexOf(bodyId);
  return index < 0 ? undefined : positionAt(world, index);
}

/** m. A winch changes it. */
export const lengthNow = (world: World, tie: Tie): number => (isCord(tie) && world.lengths.get(tie.id)) || tie.length;

/** The points at which it is tied. */
export const axisOf = (world: World, { a, b, offsetA, offsetB }: Tie): [a: Vec, b: Vec] => [
  add(positionAt(world, world.structure.indexOf(a)), offsetA),
  add(positionAt(world, world.structure.indexOf(b)), offsetB),
];

/** Where its ends are, and each body on which it truly lies. */
export function routeOf(world: World, tie: Tie): Route<Bend & Wrap> {
  const { structure } = world;
  const [a, b] = axisOf(world, tie);
  const wraps = isCord(tie) && world.wraps.get(tie.id);
  if (!wraps) return { a, bends: [], b };
  const bends = wraps.flatMap((wrap) => {
    const index = structure.indexOf(wrap.body);
    return index < 0 ? [] : { ...wrap, center: positionAt(world, index), radius: structure.bodies[index].radius };
  });
  return settled({ a, bends, b }, [tie.a, tie.b]);
}

/** The ids of its ends, and between them of those that it runs round. */
export const bodiesOf = (world: World, tie: Tie): number[] => [
  tie.a,
  ...routeOf(world, tie).bends.map(({ body }) => body),
  tie.b,
];
