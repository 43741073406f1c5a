import { findBody } from "./bodies.js";
import type { Action } from "./commands.js";
import { Guess } from "./guess.js";
import { impulseCapTime } from "./hand.js";
import { Role, type Person, type Reply, type RoomInfo } from "./protocol.js";
import type { Replica } from "./replica.js";
import { length, zero } from "./vec.js";
import type { World } from "./world.js";

// As in the C++ SDK's Guesses, which says why.
const maxBodies = 4;
const maxGuessedSize = 1e18;

/** Who this person is, and what they have heard of the room. */
export interface Standing {
  me?: Pick<Person, "id" | "role">;
  room?: RoomInfo;
}

/** N s; 0 for no cap. */
const impulseCapOf = ({ me, room }: Standing): number => (me?.role === Role.HOST ? 0 : (room?.rules?.maxImpulse ?? 0));

/** Whether the server will let this person move the body, with no other hand on it. */
function hasToItself(id: number, { me, room }: Standing): boolean {
  const isRival = ({ body, person }: RoomInfo["grabs"][0]): boolean => Number(body) === id && person !== me?.id;
  if (room?.grabs.some(isRival)) return false;
  return me?.role === Role.HOST || (me?.role === Role.PLAYER && !room?.rules?.frozen && !room?.owners.some(isRival));
}

/** Draws ahead the body that this person holds or has just pushed, and any earlier ones that have yet to rejoin. */
export class Guesses {
  private guesses: Guess[] = [];
  private lastTicket = 0;
  private tickRate = 1;

  /** Call as a command is sent. Returns the ticket for its answer, or 0 if it is nothing to guess at. */
  note(action: Action, replica: Replica, standing: Standing, now: number): number {
    const { newest } = replica;
    if (!newest || (action.case !== "push" && action.case !== "grab" && action.case !== "letGo")) return 0;
    this.tickRate = newest.structure.tickRate;
    const by = action.case === "letGo" ? undefined : action.value.body?.by;
    const id = by?.case === "name" ? (findBody(newest, by.value)?.id ?? 0) : Number(by?.value ?? 0);
    const given = action.case === "push" ? action.value.impulse : action.case === "grab" ? action.value.target : zero;
    const act = { kind: action.case, vector: { x: given?.x ?? 0, y: given?.y ?? 0 }, time: replica.drawTime(now) };
    const most = (act.kind === "push" && impulseCapOf(standing)) || maxGuessedSize;
    if (!(length(act.vector) <= most)) return 0;

    const ticket = ++this.lastTicket;
    for (const guess of this.guesses) {
      if (act.kind !== "push" && guess.body !== id && guess.isHeld) guess.add(ticket, { ...act, kind: "letGo" });
    }
    if (act.kind !== "letGo" && newest.clockSpeed > 0 && hasToItself(id, standing))
      this.guessFor(id, replica, now)?.add(ticket, act);
    return ticket;
  }

  /** With no reply if it did not apply. */
  hearAnswer(ticket: number, reply?: Reply): void {
    for (const guess of this.guesses) guess.hearAnswer(ticket, reply && Number(reply.tick) / this.tickRate);
  }

  /** Call when the connection breaks. */
  giveUp(): void {
    for (const guess of this.guesses) guess.giveUp();
  }

  /** `frame`, which is the replica's for `now`, with those bodies moved. */
  draw(frame: World, replica: Replica, standing: Standing, now: number): World {
    if (this.guesses.length === 0) return frame;
    const world = { ...frame, motions: frame.motions.slice() };
    const clockSpeed = replica.newest?.clockSpeed ?? 0;
    const terms = {
      now,
      clockSpeed,
      interval: replica.snapshotInterval,
      maxForce: impulseCapOf(standing) / impulseCapTime,
      overrun: Math.max(frame.time - (replica.newest?.time ?? Infinity), 0),
    };
    this.guesses = this.guesses.filter((guess) => {
      if (!hasToItself(guess.body, standing)) guess.giveUp();
      return guess.draw(world, terms);
    });
    return world;
  }

  private guessFor(id: number, replica: Replica, now: number): Guess | undefined {
    const known = this.guesses.find(({ body }) => body === id);
    if (known || this.guesses.length === maxBodies) return known;
    const world = replica.sample(now);
    if (world?.structure.body(id)?.fixed !== false) return undefined;
    const guess = new Guess(world, id, now);
    this.guesses.push(guess);
    return guess;
  }
}
