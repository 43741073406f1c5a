export type {
  BodyRef,
  Json,
  PartRef,
  PersonRef,
  Point,
  RuleChanges,
  Scene,
  Subscription,
  ValueChanges,
} from "./arguments.js";
export { allBodies, findBody, type MovingBody } from "./bodies.js";
export { Client, type Options } from "./client.js";
export { Disconnected, Refused, type Action } from "./commands.js";
export { connect } from "./connect.js";
export { Batch } from "./edits.js";
export { labelText, valuesNotShown, type Value, type Values } from "./labels.js";
export type { Events } from "./listeners.js";
export { Anchor, Close_Reason, Event_Kind, Refusal_Reason, Role } from "./protocol.js";
export type { Event, Person, Readings, RoomInfo, RoomStatus, ServerStatus } from "./protocol.js";
export type { Link } from "./session.js";
export { groupsMeet } from "./structure.js";
export type { Body, Cord, Label, Rod, Spring, Structure, Wall, Zone } from "./structure.js";
export type { Vec } from "./vec.js";
export type { Receipt, Stepped } from "./verbs.js";
export { routeOf, type World } from "./world.js";
