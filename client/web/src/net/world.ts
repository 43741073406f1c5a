import type { Vec } from "../vec";
import type { Structure } from "./structure";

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
}

export const positionAt = ({ motions }: World, index: number): Vec => ({
  x: motions[4 * index],
  y: motions[4 * index + 1],
});
export const velocityAt = ({ motions }: World, index: number): Vec => ({
  x: motions[4 * index + 2],
  y: motions[4 * index + 3],
});

export function positionOf(world: World, bodyId: number): Vec | undefined {
  const index = world.structure.indexOf(bodyId);
  return index < 0 ? undefined : positionAt(world, index);
}
