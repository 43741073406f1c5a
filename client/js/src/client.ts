import { bytesOf, checkKeys, checkType, idOf, subscriptionOf, vectorOf } from "./arguments.js";
import type { BodyRef, Point, Subscription } from "./arguments.js";
import { findBody } from "./bodies.js";
import { Disconnected, type Answer, type Request } from "./commands.js";
import { valuesOf, type Values } from "./labels.js";
import { Listeners, type Events } from "./listeners.js";
import { Outbox } from "./outbox.js";
import { newKey, socketUrl, type Timer } from "./platform.js";
import { Close_Reason, create, Event_Kind, EventSchema, PersonSchema, Role, RoomInfoSchema } from "./protocol.js";
import type { Person, Readings, ServerMessage, Welcome } from "./protocol.js";
import { Session, type Greeting, type Link } from "./session.js";
import { zero, type Vec } from "./vec.js";
import { Verbs, worldEvents, type Receipt } from "./verbs.js";
import type { World } from "./world.js";

export interface Options {
  /** "main" if left out. If it has matches, a player gets a seat in one of them. */
  room?: string;

  /** If the room has one. */
  code?: string;
  name?: string;

  /** 0xRRGGBB */
  color?: number;
  spectator?: boolean;
  hostToken?: string;
  password?: string;

  /** A secret by which this is the same person each time. Left out, it lasts as long as the client. */
  key?: string;

  /** What to hear of, besides the world's motion. */
  subscription?: Subscription;

  /** s for joining, and for `waitUntil`. */
  timeout?: number;

  /** s for which it tries to mend a broken connection. It may be 0 or Infinity. */
  reconnectLimit?: number;

  /** Unless false, `sample` asks for a snapshot of every tick, and shows this client's pushes and grabs at once. */
  lowLatency?: boolean;
}

const defaults: Required<Omit<Options, "name" | "color">> & Options = {
  room: "main",
  code: "",
  name: undefined,
  color: undefined,
  spectator: false,
  hostToken: "",
  password: "",
  key: "",
  subscription: {},
  timeout: 10,
  reconnectLimit: 120,
  lowLatency: true,
};

/** A null counts as left out, since that is what a link or a store gives for what it lacks. */
const presentIn = (options: Options): [string, unknown][] =>
  Object.entries(options).filter(([, value]) => value !== undefined && value !== null);

function checkOptions(given: Options): void {
  const samples: Record<string, unknown> = { ...defaults, name: "", color: 0 };
  checkKeys(given, Object.keys(samples), "option");
  for (const [key, value] of presentIn(given)) checkType(value, typeof samples[key], `the option "${key}"`);
}

const eventSubscriptions = [...Object.keys(worldEvents), "messages", "presence"] as (keyof Subscription)[];
const lostSeatReasons = [Close_Reason.UNKNOWN_ROOM, Close_Reason.ROOM_CLOSED, Close_Reason.ROOM_FULL];
const longestTimer = 2 ** 31 - 1; // ms. A longer one would go off at once.

const after = (seconds: number, act: () => void): Timer => setTimeout(act, Math.min(1000 * seconds, longestTimer));

/** One person in one room: all that is known of it, and the verbs. `connect` makes one. */
export class Client extends Verbs {
  /** The room that was asked for, or the match that it gave. */
  roomName: string;
  me = create(PersonSchema, { role: Role.SPECTATOR });

  /** The room's rules, clock and owners. */
  info = create(RoomInfoSchema);

  /** These two need the subscription `people`. Pointers go by the person's id. */
  people: Person[] = [];
  pointers = new Map<bigint, Vec>();
  readings?: Readings;

  /** The connection beneath. Its `send` fails at once where this class's would wait. */
  session: Session;

  private readonly url: string;
  private readonly listeners = new Listeners();
  private readonly outbox = new Outbox(() => this.session);
  private readonly ownKey = newKey();

  /** What verbs have changed since the options were given. */
  private changed: Options = {};
  private giveUpTimer?: Timer;
  private playerId?: bigint;

  /** Starts to join, without waiting. `given` is asked for each connection, so that it can be up to date. */
  constructor(
    address?: string,
    private readonly given: () => Options = () => ({}),
  ) {
    super();
    checkOptions(given());
    subscriptionOf(this.options.subscription);
    this.url = socketUrl(address);
    this.roomName = this.options.room;
    this.session = this.dial();
  }

  get link(): Link {
    return this.session.link;
  }

  /** What a host has set, such as a score. */
  get values(): Values {
    return valuesOf(this.info);
  }

  /** Returns what takes the listener off again. */
  on<Name extends keyof Events>(name: Name, listener: (news: Events[Name]) => void): () => void {
    return this.listeners.add(name, listener);
  }

  /** The world to draw now, smooth between snapshots. The body that this client holds or has just pushed is drawn ahead. */
  sample(): World {
    return this.session.sample(performance.now() / 1000)?.drawn ?? this.latest();
  }

  /** The newest snapshot. Its numbers are rounded, to within its `accuracy`. */
  latest(): World {
    const world = this.session.replica?.newest;
    if (!world) throw new Error("the room has not shown its world yet");
    return world;
  }

  /** Gives the newest snapshot once the condition holds. That is asked now, and after each snapshot or change. */
  waitUntil(condition: (world: World) => unknown, timeout = this.options.timeout): Promise<World> {
    return new Promise((resolve, reject) => {
      const finish = (outcome: () => void): void => {
        clearTimeout(timer);
        for (const stop of stops) stop();
        outcome();
      };
      const look = (): void => {
        const world = this.session.replica?.newest;
        try {
          if (world && condition(world)) finish(() => resolve(world));
          else if (this.link.state === "ended") throw new Disconnected(this.link.reason, this.link.cause);
        } catch (error) {
          finish(() => reject(error instanceof Error ? error : new Error(String(error))));
        }
      };
      const timer = after(timeout, () => finish(() => reject(new Error(`the wait was not over within ${timeout} s`))));
      const stops = (["snapshot", "change", "link"] as const).map((name) => this.on(name, look));
      look();
    });
  }

  /** That tick or a later one. */
  waitForTick(tick: number, timeout?: number): Promise<World> {
    return this.waitUntil((world) => world.tick >= tick, timeout);
  }

  /** The id of the person to whom a host has given the body, if any. */
  ownerOf(body: BodyRef): bigint | undefined {
    const id = typeof body === "string" ? findBody(this.latest(), body)?.id : Number(idOf(body));
    return this.info.owners.find((claim) => Number(claim.body) === id)?.person;
  }

  /** Shows the others where this person points, or with null that they point nowhere. */
  point(position: Point | null): void {
    this.session.point(position === null ? undefined : vectorOf(position));
  }

  /** While the connection is being mended, commands wait for it. None applies twice. */
  send(request: Request): Promise<Answer> {
    return this.outbox.send(request);
  }

  override async subscribe(wanted: Subscription): Promise<Receipt> {
    const receipt = await super.subscribe(wanted);
    this.changed = { ...this.changed, subscription: wanted };
    return receipt;
  }

  override async setProfile(name: string, color?: number): Promise<Receipt> {
    const receipt = await super.setProfile(name, color);
    this.me = { ...this.me, name, color: color ?? this.me.color };
    this.changed = { ...this.changed, name, color: this.me.color };
    return receipt;
  }

  /** Leaves. Commands that have no answer yet may or may not apply. */
  close(): void {
    if (this.link.state !== "ended") this.session.end("the client was closed", Close_Reason.REASON_UNSPECIFIED);
  }

  private get options(): typeof defaults {
    return { ...defaults, ...Object.fromEntries(presentIn(this.given())), ...this.changed };
  }

  private dial(): Session {
    return new Session(this.url, {
      greeting: () => this.greeting(),
      lowLatency: this.options.lowLatency,
      onLink: (link) => this.hearLink(link),
      onSnapshot: (snapshot) => this.listeners.tell("snapshot", snapshot),
      onMessage: (message) => this.hear(message),
    });
  }

  private greeting(): Greeting {
    const { code, name, color, spectator, hostToken, password, key, subscription } = this.options;
    return {
      room: this.roomName,
      code,
      spectator,
      hostToken: bytesOf(hostToken),
      password: bytesOf(password),
      key: bytesOf(key || this.ownKey),
      profile: { name, color },
      subscription: subscriptionOf(subscription),
      peopleChanges: true,
    };
  }

  private hearLink(link: Link): void {
    const { room, reconnectLimit } = this.options;
    const wasAway = this.giveUpTimer !== undefined;
    const hasLostSeat = wasAway && link.state === "ended" && lostSeatReasons.includes(link.reason);
    if (hasLostSeat && this.roomName !== room) return this.seekAnotherMatch(link.cause);

    if (link.state === "reconnecting") {
      this.giveUpTimer ??= after(reconnectLimit, () => {
        const { cause } = this.link as typeof link;
        this.session.end(cause, Close_Reason.SILENCE);
      });
    } else {
      clearTimeout(this.giveUpTimer);
      this.giveUpTimer = undefined;
    }
    this.outbox.flush();
    this.listeners.tell("link", link);
  }

  /** The match closed, or the seat was taken, while the connection was broken. */
  private seekAnotherMatch(cause: string): void {
    const { replica } = this.session;
    this.outbox.flush(); // What waits was meant for the old match, and fails.
    this.roomName = this.options.room;
    this.session = Object.assign(this.dial(), { replica, link: { state: "reconnecting", cause } });
  }

  private hearWelcome({ playerId, roomName, person, room }: Welcome): void {
    const startsOver = playerId !== (this.playerId ?? playerId);
    this.playerId = playerId;
    this.roomName = roomName || this.roomName;
    this.me = person ?? this.me;
    this.info = room ?? this.info;
    this.listeners.tell("change", undefined);
    const { subscription } = this.options;
    if (startsOver && eventSubscriptions.some((kind) => subscription[kind]))
      this.listeners.tellEvent(create(EventSchema, { kind: Event_Kind.GAP }));
  }

  private hearPeople(people: Person[]): void {
    this.people = people;
    this.me = { ...(people.find(({ id }) => id === this.me.id) ?? this.me), role: this.me.role };
    this.listeners.tell("change", undefined);
  }

  private hear(message: ServerMessage["kind"]): void {
    switch (message.case) {
      case "welcome":
        return this.hearWelcome(message.value);
      case "room":
        this.info = message.value;
        return this.listeners.tell("change", undefined);
      case "people":
        return this.hearPeople(message.value.people);
      case "peopleChange": {
        const people = new Map(this.people.map((person) => [person.id, person]));
        for (const id of message.value.left) people.delete(id);
        for (const person of message.value.people) people.set(person.id, person);
        return this.hearPeople([...people.values()]);
      }
      case "pointers":
        this.pointers = new Map(message.value.pointers.map(({ person, position }) => [person, position ?? zero]));
        return;
      case "readings":
        this.readings = message.value;
        return this.listeners.tell("readings", message.value);
      case "events":
        for (const event of message.value.events) this.listeners.tellEvent(event);
    }
  }
}
