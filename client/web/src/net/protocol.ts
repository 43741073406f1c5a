export * from "../../generated/tautline/v1/command_pb";
export * from "../../generated/tautline/v1/room_pb";
export * from "../../generated/tautline/v1/session_pb";
export * from "../../generated/tautline/v1/site_pb";
export type { CompactBodies, RouteRun, SnapshotPart, StructurePart } from "../../generated/tautline/v1/world_pb";
export { SnapshotFormat } from "../../generated/tautline/v1/world_pb";

/** The server sent what no server should. */
export class ProtocolError extends Error {}
