import {
  checkKeys,
  checkType,
  refOf,
  rulesOf,
  sceneOf,
  subscriptionOf,
  valueChangesOf,
  vectorOf,
} from "./arguments.js";
import type { BodyRef, PersonRef, Point, RuleChanges, Scene, Subscription, ValueChanges } from "./arguments.js";
import type { Action, Answer, Request } from "./commands.js";
import { Edits, type Batch } from "./edits.js";
import { EventsSchema, fromBinary, ServerStatusSchema } from "./protocol.js";
import type { Event, RoomStatus, ServerStatus } from "./protocol.js";
import { listNames, type PartKind } from "./structure.js";
import type { World } from "./world.js";

/** The instant at which a command applied. Snapshots of later ticks show it. */
export interface Receipt {
  readonly epoch: number;
  readonly tick: number;

  /** The ids of the parts that it made, if any. */
  readonly added: Record<(typeof listNames)[PartKind] | "labels", number[]>;

  /** For people: what an undo or a redo did. */
  readonly summary: string;
}

/** The exact state that a step ended in, and the events on the way. */
export interface Stepped extends World {
  readonly events: Event[];
  readonly added: Receipt["added"];
}

type Reach = Pick<Request, "allRooms">;

export const worldEvents: Subscription = {
  impacts: true,
  strings: true,
  zones: true,
  removals: true,
  rest: true,
  wraps: true,
};

function receiptOf({ reply }: Answer): Receipt {
  const ranges = reply.added ? [reply.added] : reply.batchAdded;
  const idsIn = (list: keyof Receipt["added"]): number[] =>
    ranges.flatMap(({ [list]: ids }) => Array.from({ length: ids?.count ?? 0 }, (_, i) => Number(ids?.first) + i));
  const lists = [...Object.values(listNames), "labels" as const];
  const added = Object.fromEntries(lists.map((list) => [list, idsIn(list)])) as Receipt["added"];
  return { epoch: Number(reply.epoch), tick: Number(reply.tick), added, summary: reply.summary };
}

/** A long answer does not come with a reply that a new connection brings. */
const lostAnswer = (): Error => new Error("the connection broke while the answer was on its way; ask again");

/** The server always has a room, so a status is never empty. */
export function statusIn({ attachment }: Answer): ServerStatus {
  if (attachment.length === 0) throw lostAnswer();
  return fromBinary(ServerStatusSchema, attachment);
}

/** The commands, as the other SDKs have them. Each rejects with `Refused` if the server says no. */
export abstract class Verbs extends Edits<Promise<Receipt>> {
  /** Sends any command in the protocol's own form. */
  abstract send(request: Request): Promise<Answer>;

  protected edit(action: Action): Promise<Receipt> {
    return this.run(action);
  }

  // Watching.

  /** Exact, and it shows every command that this client sent before. */
  async state(): Promise<World> {
    const { state } = await this.send({ action: { case: "getState", value: {} } });
    return state ?? this.state();
  }

  /** The text of a scene file that loads to the world as it is now. */
  async exportScene(): Promise<string> {
    return new TextDecoder().decode((await this.send({ action: { case: "exportScene", value: {} } })).attachment);
  }

  async rooms(): Promise<RoomStatus[]> {
    return statusIn(await this.send({ action: { case: "listRooms", value: {} } })).rooms;
  }

  /** Replaces the subscription. */
  subscribe(wanted: Subscription): Promise<Receipt> {
    return this.run({ case: "subscribe", value: subscriptionOf(wanted) });
  }

  setProfile(name: string, color?: number): Promise<Receipt> {
    return this.run({ case: "setProfile", value: { name, color } });
  }

  say(text: string, recipient?: PersonRef): Promise<Receipt> {
    return this.run({
      case: "say",
      value: { text, recipient: recipient === undefined ? undefined : refOf(recipient) },
    });
  }

  // Playing and building.

  /** Pulls the body towards `target` with a bounded force, until the next grab, `letGo`, or the connection's end. */
  grab(body: BodyRef, target: Point): Promise<Receipt> {
    return this.run({ case: "grab", value: { body: refOf(body), target: vectorOf(target) } });
  }

  letGo(): Promise<Receipt> {
    return this.run({ case: "letGo", value: {} });
  }

  apply({ edits }: Batch): Promise<Receipt> {
    return this.run({ case: "batch", value: { edits: [...edits] } });
  }

  /** `force` overrides the refusal NEEDS_FORCE. */
  undo(force = false): Promise<Receipt> {
    return this.run({ case: "undo", value: { force } });
  }

  redo(force = false): Promise<Receipt> {
    return this.run({ case: "redo", value: { force } });
  }

  // The clock. These and all that follow are for hosts, except that a barrier's members may step.

  /** Applies `edits`, pauses a running clock, and moves the world on as fast as the server can. */
  async step(ticks = 1, edits?: Batch, events = worldEvents): Promise<Stepped> {
    const value = { ticks: BigInt(ticks), edits: edits && { edits: [...edits.edits] }, events: subscriptionOf(events) };
    const answer = await this.send({ action: { case: "step", value } });
    if (!answer.state) throw new Error("the step was made, but the connection broke before its state came");
    const { added } = receiptOf(answer);
    return { ...answer.state, events: fromBinary(EventsSchema, answer.attachment).events, added };
  }

  /** Steps a tick at a time. The condition sees one tick's events, and the result has those of all the ticks. */
  async stepUntil(condition: (stepped: Stepped) => unknown, maxTicks: number): Promise<Stepped> {
    const events: Event[] = [];
    for (let made = 0; made < maxTicks; made++) {
      const stepped = await this.step();
      events.push(...stepped.events);
      if (condition(stepped)) return { ...stepped, events };
    }
    throw new Error(`the condition did not hold within ${maxTicks} ticks`);
  }

  /** From now on the world moves when the people of these names have each asked to step, within `timeout` (s). */
  setBarrier(members: readonly string[], timeout = 5): Promise<Receipt> {
    if (typeof members === "string") throw new TypeError("a barrier takes a list of names, not one string");
    return this.run({ case: "setBarrier", value: { members: [...members], timeout } });
  }

  pause(reach?: Reach): Promise<Receipt> {
    return this.run({ case: "setClock", value: { paused: true } }, reach);
  }

  resume(reach?: Reach): Promise<Receipt> {
    return this.run({ case: "setClock", value: { paused: false } }, reach);
  }

  /** From 0.01 to 1. */
  setSpeed(speed: number): Promise<Receipt> {
    return this.run({ case: "setClock", value: { speed } });
  }

  setManualClock(manual: boolean): Promise<Receipt> {
    return this.run({ case: "setClock", value: { manual: checkType(manual, "boolean", "the choice") } });
  }

  /** Makes the present tick `info.runStart`. */
  startRun(): Promise<Receipt> {
    return this.run({ case: "startRun", value: {} });
  }

  // Each of these but `save` begins a new epoch.

  /** Pauses at a tick from `info.oldestTick` on, as its snapshot showed it or after that tick's commands. */
  rewind(tick: number | bigint, keepCommands = false): Promise<Receipt> {
    return this.run({ case: "rewind", value: { tick: BigInt(tick), keepCommands } });
  }

  reset(): Promise<Receipt> {
    return this.run({ case: "reset", value: {} });
  }

  load(scene: Scene): Promise<Receipt> {
    return this.run({ case: "load", value: sceneOf(scene) });
  }

  save(name: string): Promise<Receipt> {
    return this.run({ case: "save", value: { name } });
  }

  restore(name: string): Promise<Receipt> {
    return this.run({ case: "restore", value: { name } });
  }

  // Running the room and the server.

  /** As in `{frozen: true}`. */
  setRules(changes: RuleChanges, reach?: Reach): Promise<Receipt> {
    return this.run({ case: "setRules", value: rulesOf(changes) }, reach);
  }

  /** As in `{red: 3, winner: null}`, all of them or none. Everyone finds them in `values`. */
  setValues(changes: ValueChanges): Promise<Receipt> {
    return this.run({ case: "setValues", value: valueChangesOf(changes) });
  }

  /** Then no other player may touch the body. With null it is everyone's again. */
  give(body: BodyRef, owner: PersonRef | null): Promise<Receipt> {
    return this.run({ case: "give", value: { body: refOf(body), person: owner === null ? undefined : refOf(owner) } });
  }

  /** Keeps the person out of this room for five minutes, or out of all rooms until they are readmitted. */
  kick(person: PersonRef, reach?: Reach): Promise<Receipt> {
    return this.run({ case: "kick", value: refOf(person) }, reach);
  }

  readmit(person: PersonRef): Promise<Receipt> {
    return this.run({ case: "readmit", value: refOf(person) });
  }

  /** In every room. */
  mute(person: PersonRef, muted = true): Promise<Receipt> {
    return this.run({ case: "mute", value: { person: refOf(person), muted } });
  }

  /** From any room, all or none. Their links end with MOVED, and name the room. */
  sendToRoom(people: readonly PersonRef[], room: string): Promise<Receipt> {
    return this.run({ case: "sendToRoom", value: { people: people.map(refOf), room } });
  }

  /** From a scene, or as a copy of a room with its rules and clock, or else with the playground. */
  createRoom(
    name: string,
    options: { scene?: Scene; copyOf?: string; rules?: RuleChanges; manualClock?: boolean } = {},
  ): Promise<Receipt> {
    checkKeys(options, ["scene", "copyOf", "rules", "manualClock"], "option");
    const { scene, copyOf, rules = {}, manualClock } = options;
    if (scene !== undefined && copyOf !== undefined) throw new TypeError("give `scene` or `copyOf`, not both");
    const fromScene = scene === undefined ? undefined : ({ case: "scene", value: sceneOf(scene) } as const);
    const from = copyOf === undefined ? fromScene : ({ case: "copyOf", value: copyOf } as const);
    return this.run({
      case: "createRoom",
      value: { name, from, rules: rulesOf(rules), clock: { manual: manualClock } },
    });
  }

  /** Also deletes what is stored of it. */
  closeRoom(name: string): Promise<Receipt> {
    return this.run({ case: "closeRoom", value: { name } });
  }

  async serverStatus(): Promise<ServerStatus> {
    return statusIn(await this.send({ action: { case: "getStatus", value: {} } }));
  }

  private async run(action: Action, reach: Reach = {}): Promise<Receipt> {
    checkKeys(reach, ["allRooms"], "option");
    return receiptOf(await this.send({ action, ...reach }));
  }
}
