import { perStructure, type Body } from "./structure.js";
import type { Vec } from "./vec.js";
import { positionAt, velocityAt, type World } from "./world.js";

/** A body at one instant. */
export type MovingBody = Omit<Body, "position" | "velocity"> & { readonly position: Vec; readonly velocity: Vec };

const indicesByName = perStructure(
  ({ bodies }) => new Map(bodies.flatMap(({ name }, index) => (name === "" ? [] : [[name, index] as const]))),
);

const bodyAt = (world: World, index: number): MovingBody => ({
  ...world.structure.bodies[index],
  position: positionAt(world, index),
  velocity: velocityAt(world, index),
});

/** By its name or id. */
export function findBody(world: World, body: string | number | bigint): MovingBody | undefined {
  const { structure } = world;
  const index = typeof body === "string" ? (indicesByName(structure).get(body) ?? -1) : structure.indexOf(Number(body));
  return index < 0 ? undefined : bodyAt(world, index);
}

/** For thousands of bodies in each frame, `World.motions` is cheaper. */
export const allBodies = (world: World): MovingBody[] => world.structure.bodies.map((_, index) => bodyAt(world, index));
