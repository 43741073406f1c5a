import type { Action, Answer, Request } from "tautline/commands";
import {
  create,
  Close_Reason,
  Event_Kind,
  PersonSchema,
  Role,
  RoomInfoSchema,
  type Event,
  type Person,
  type ServerMessage,
} from "tautline/protocol";
import { Session, type Greeting, type Link } from "tautline/session";
import { Signal } from "tautline/signal";
import { zero, type Vec } from "tautline/vec";
import type { World } from "tautline/world";
import { mainRoom, showAddress, socketUrl, type Address } from "./address";
import { Gauges } from "./gauges";
import { Identity, type Profile } from "./identity";
import { perTab } from "./memory";
import { quoted } from "./text";
import { hostToken } from "./token";

type Options = Omit<Request, "action">;

/** ms between tries at a room that is locked, or that this person was removed from. */
const knockInterval = 4000;

export const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);

/** The room that the page is in: all that is known of it, and the way to act on it. */
export class Room {
  address: Address = { room: mainRoom, spectator: false };
  me = create(PersonSchema, { role: Role.SPECTATOR });
  info = create(RoomInfoSchema);
  people: Person[] = [];
  pointers = new Map<bigint, Vec>();
  readonly gauges = new Gauges();

  /** The link, the people, the rules, the clock or the structure. */
  readonly changed = new Signal();
  readonly entered = new Signal();
  readonly newEpoch = new Signal<World>();
  readonly snapshot = new Signal<World>();
  readonly message = new Signal<Event>();
  readonly refused = new Signal<string>();

  /** News for this person, as a sentence. */
  readonly told = new Signal<string>();

  private session?: Session;
  private last?: World;

  /** Why the room keeps this person out. It stands while the page tries again. */
  private shutOut?: Link;
  private knockTimer?: number;

  constructor() {
    this.gauges.wishesChanged.listen(() => this.subscribe());
    addEventListener("storage", () => this.followProfile());
  }

  get identity(): Identity {
    return new Identity(hostToken.value !== "" && !this.address.spectator);
  }

  get link(): Link {
    return this.shutOut ?? this.session?.link ?? { state: "connecting" };
  }

  get newest(): World | undefined {
    return this.session?.replica?.newest;
  }

  get isHost(): boolean {
    return this.me.role === Role.HOST;
  }

  /** A host has rewound the world, and any push or edit would end the way forward. */
  get isLookingBack(): boolean {
    return this.info.keepsFuture || Number(this.info.newestTick ?? 0) > (this.newest?.tick ?? 0);
  }

  get mayPlay(): boolean {
    return this.isHost || (this.me.role === Role.PLAYER && !this.info.rules?.frozen && !this.isLookingBack);
  }

  get mayBuild(): boolean {
    return this.isHost || (this.mayPlay && this.info.rules?.playersBuild === true);
  }

  /** N s */
  get maxImpulse(): number {
    return (!this.isHost && this.info.rules?.maxImpulse) || Infinity;
  }

  person(id: bigint | undefined): Person | undefined {
    return this.people.find((person) => person.id === id);
  }

  /** `now` is in seconds. */
  sample(now: number): World | undefined {
    return this.session?.replica?.sample(now);
  }

  enter(address: Address): void {
    this.address = address;
    this.people = [];
    this.pointers.clear();
    this.shutOut = undefined;
    this.connect();
    this.entered.emit();
    this.changed.emit();
  }

  /** Rejects with the reason if it is refused. */
  ask(action: Action, options?: Options): Promise<Answer> {
    return this.session?.send({ action, ...options }) ?? Promise.reject(new Error("not connected"));
  }

  /** Shows any refusal to the user, and then gives nothing. */
  async attempt(action: Action, options?: Options): Promise<Answer | undefined> {
    try {
      return await this.ask(action, options);
    } catch (error) {
      this.refused.emit((error as Error).message);
      return undefined;
    }
  }

  act(action: Action, options?: Options): void {
    void this.attempt(action, options);
  }

  point(position: Vec | undefined): void {
    this.session?.point(position);
  }

  /** Rejects with the reason if it is refused. */
  async setProfile(profile: Profile): Promise<void> {
    await this.ask({ case: "setProfile", value: profile });
    this.identity.keep(profile);
  }

  private connect(): void {
    clearTimeout(this.knockTimer);
    this.session?.close();
    this.last = undefined;
    this.session = new Session(socketUrl(), {
      greeting: () => this.greeting(),
      onLink: (link) => this.hearLink(link),
      onSnapshot: (snapshot) => this.hearSnapshot(snapshot),
      onMessage: (message) => this.hear(message),
    });
  }

  /** Another tab of this browser may have changed the name or the colour. */
  private followProfile(): void {
    const { name = this.me.name, color = this.me.color } = this.identity.profile;
    if (this.link.state !== "live" || (name === this.me.name && color === this.me.color)) return;
    this.act({ case: "setProfile", value: { name, color } });
  }

  private subscription(): NonNullable<Greeting["subscription"]> {
    return { people: true, messages: true, readings: true, ...this.gauges.wanted };
  }

  private subscribe(): void {
    if (this.link.state === "live") this.act({ case: "subscribe", value: this.subscription() });
  }

  private greeting(): Greeting {
    const { key, profile } = this.identity;
    return {
      room: this.address.room,
      spectator: this.address.spectator,
      hostToken: bytesOf(hostToken.value),
      password: bytesOf(perTab.get("password") ?? ""),
      key: bytesOf(key),
      profile,
      subscription: this.subscription(),
      peopleChanges: true,
    };
  }

  private hearLink(link: Link): void {
    this.shutOut = undefined;
    if (link.state === "ended") return this.hearEnd(link);
    this.subscribe(); // A player that resumes has its old subscription.
    this.followProfile();
    this.changed.emit();
  }

  private hearEnd(link: Link & { state: "ended" }): void {
    if (link.reason === Close_Reason.MOVED && link.room) {
      const address = { ...this.address, room: link.room };
      showAddress(address);
      this.enter(address);
      return this.told.emit(`The host has sent you to ${quoted(link.room)}.`);
    }
    if (link.reason === Close_Reason.WRONG_TOKEN && hostToken.readAnotherWay()) return this.connect();
    if (link.reason === Close_Reason.BAD_PROFILE && this.identity.forgetProfile()) return this.connect();
    if (link.reason === Close_Reason.LOCKED || link.reason === Close_Reason.KICKED) {
      this.shutOut = link;
      this.knockTimer = setTimeout(() => this.connect(), knockInterval);
    }
    this.people = [];
    this.changed.emit();
  }

  private hearSnapshot(snapshot: World): void {
    const { last } = this;
    this.last = snapshot;
    const isNewEpoch = snapshot.epoch !== last?.epoch || snapshot.tick < last.tick;
    if (isNewEpoch) this.newEpoch.emit(snapshot);
    if (isNewEpoch || snapshot.structure !== last?.structure) this.changed.emit();
    this.snapshot.emit(snapshot);
  }

  private hearPeople(people: Person[]): void {
    this.people = people;
    this.me = { ...(this.person(this.me.id) ?? this.me), role: this.me.role };
    this.changed.emit();
  }

  private hear(message: ServerMessage["kind"]): void {
    switch (message.case) {
      case "welcome":
        this.me = message.value.person ?? this.me;
        this.info = message.value.room ?? this.info;
        this.identity.keepFirst(this.me);
        return this.changed.emit();
      case "room":
        this.info = message.value;
        return this.changed.emit();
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
        return this.gauges.hear(message.value);
      case "events":
        for (const event of message.value.events) if (event.kind === Event_Kind.MESSAGE) this.message.emit(event);
    }
  }
}
