import type { listNames, PartKind } from "tautline/structure";

// Parts in the form of a scene file, which is how they are added and changed.

export type Fields = Record<string, unknown>;
export type Piece = Partial<Record<(typeof listNames)[PartKind] | "ropes", Fields[]>>;

/** How a piece names a body that is in the world. The zeros tell it from one that someone has named "#7". */
export const reference = (bodyId: number): string => `#000${bodyId}`;
