import { perStructure } from "tautline/structure";
import { positionAt, type World } from "tautline/world";
import type { Camera } from "./camera";

const goldenRatio = (1 + Math.sqrt(5)) / 2;

/** The free bodies, in an order of which any first few are spread evenly over all the ids. */
const orderOf = perStructure(({ bodies }) => {
  const rank = (index: number): number => (bodies[index].id * goldenRatio) % 1;
  return [...bodies.keys()].filter((index) => !bodies[index].fixed).sort((a, b) => rank(a) - rank(b));
});

/**
 * The indices of a fair sample of the free bodies in view, and of the chosen one. It has as many as would stand
 * `spacing` (px) apart in the view, and stays the same from frame to frame.
 */
export function sampleOf(world: World, camera: Camera, spacing: number, chosen: number | undefined): number[] {
  const { size } = camera;
  const most = Math.ceil((Math.min(size.x, size.y) / spacing) ** 2);
  const order = orderOf(world.structure);
  const indices: number[] = [];
  for (const index of order) {
    const { x, y } = camera.toScreen(positionAt(world, index));
    if (order.length > most && (x < 0 || y < 0 || x > size.x || y > size.y)) continue;
    if (indices.push(index) === most) break;
  }
  const extra = chosen === undefined ? -1 : world.structure.indexOf(chosen);
  return extra >= 0 && !indices.includes(extra) ? [...indices, extra] : indices;
}

/** Marks are made shorter and thinner for more bodies than this. */
export const crowd = 16;
