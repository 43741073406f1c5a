export { create, fromBinary } from "@bufbuild/protobuf";
export * from "../generated/tautline/v1/command_pb.js";
export * from "../generated/tautline/v1/room_pb.js";
export * from "../generated/tautline/v1/session_pb.js";
export * from "../generated/tautline/v1/site_pb.js";
export type { CompactBodies, RouteRun, SnapshotPart, StructurePart } from "../generated/tautline/v1/world_pb.js";
export { Anchor, SnapshotFormat, StructurePartSchema } from "../generated/tautline/v1/world_pb.js";

/** The server sent what no server should. */
export class ProtocolError extends Error {}
