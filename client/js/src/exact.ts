import { ProtocolError, type SnapshotPart } from "./protocol.js";
import { routesIn } from "./routes.js";
import type { Structure } from "./structure.js";
import type { World } from "./world.js";

/** Joins the parts of an exact state, which answers a `getState` or a `step`. */
export function exactWorld(parts: readonly SnapshotPart[], structure: Structure | undefined): World {
  const last = parts[parts.length - 1];
  const motions = parts.flatMap(({ bodies }) => (bodies.case === "exact" ? bodies.value.motions : []));
  if (Number(last.structureVersion) !== structure?.version || motions.length !== 4 * structure.bodies.length) {
    throw new ProtocolError("a state does not match the world's structure");
  }
  return {
    epoch: Number(last.epoch),
    tick: Number(last.tick),
    time: last.time,
    clockSpeed: last.clockSpeed,
    accuracy: 0,
    structure,
    motions: Float64Array.from(motions),
    ...routesIn(parts.flatMap(({ routes }) => routes ?? [])),
  };
}
