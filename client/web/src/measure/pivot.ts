import { fileUnder } from "tautline/lists";
import { perStructure, type Structure } from "tautline/structure";
import { down, sub, type Vec } from "tautline/vec";

/** The fixed body that another hangs from. */
export interface Pivot {
  readonly id: number;

  /** Added to the pivot's centre, this gives the point that the other's centre swings about. */
  readonly offset: Vec;
}

/** Spreads along strings and rods from all the fixed bodies at once, so each body gets the one fewest ties away. */
function findPivots(structure: Structure): Map<number, Pivot> {
  const pivots = new Map<number, Pivot>();
  const neighbours = new Map<number, number[]>();
  for (const { a, b, offsetA, offsetB } of [...structure.strings, ...structure.rods]) {
    for (const [from, to, offset] of [
      [a, b, sub(offsetA, offsetB)],
      [b, a, sub(offsetB, offsetA)],
    ] as const) {
      if (structure.body(to)?.fixed) continue;
      if (!structure.body(from)?.fixed) fileUnder(neighbours, from, to);
      else if (!pivots.has(to)) pivots.set(to, { id: from, offset });
    }
  }
  for (const [id, pivot] of pivots)
    for (const next of neighbours.get(id) ?? []) if (!pivots.has(next)) pivots.set(next, pivot);
  return pivots;
}

const pivotsIn = perStructure(findPivots);

export const pivotOf = (structure: Structure, bodyId: number): Pivot | undefined => pivotsIn(structure).get(bodyId);

/** The way that things hang. */
export const downIn = ({ gravity }: Structure): Vec => (gravity.x === 0 && gravity.y === 0 ? down : gravity);
