import { Client, type Options as JoinOptions } from "tautline/client";
import type { Action, Answer, Request } from "tautline/commands";
import { Close_Reason, create, PersonSchema, Role, RoomInfoSchema, type Event, type Person } from "tautline/protocol";
import type { Link, Session } from "tautline/session";
import { Signal } from "tautline/signal";
import type { Vec } from "tautline/vec";
import type { World } from "tautline/world";
import { mainRoom, showAddress, type Address } from "./address";
import { roomCodes } from "./codes";
import { Gauges } from "./gauges";
import { Identity, type Profile } from "./identity";
import { perTab } from "./memory";
import { quoted } from "./text";
import { hostToken } from "./token";

type Options = Omit<Request, "action">;

/** ms between tries at a room that is locked, or that this person was removed from. */
const knockInterval = 4000;

/** The room that the page is in: all that is known of it, and the way to act on it. */
export class Room {
  address: Address = { room: mainRoom, spectator: false };
  me = create(PersonSchema, { role: Role.SPECTATOR });
  info = create(RoomInfoSchema);
  people: Person[] = [];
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

  private client?: Client;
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

  /** A command that is sent through this fails at once while the link is down, where a late one would surprise. */
  get session(): Session | undefined {
    return this.client?.session;
  }

  get pointers(): ReadonlyMap<bigint, Vec> {
    return this.client?.pointers ?? new Map();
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
  sample(now: number): ReturnType<Session["sample"]> {
    return this.session?.sample(now);
  }

  enter(address: Address): void {
    this.address = address;
    this.people = [];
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

  act(action: Action): void {
    void this.attempt(action);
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
    const old = this.client;
    const { room } = this.address;
    const client = (this.client = new Client(undefined, () => this.joinOptions(room)));
    old?.close();
    this.last = undefined;
    client.on("link", (link) => client === this.client && this.hearLink(link));
    client.on("change", () => this.hearChange(client));
    client.on("snapshot", (snapshot) => this.hearSnapshot(snapshot));
    client.on("readings", (readings) => this.gauges.hear(readings));
    client.on("message", (event) => this.message.emit(event));
  }

  /** Another tab of this browser may have changed the name or the colour. */
  private followProfile(): void {
    const { name = this.me.name, color = this.me.color } = this.identity.profile;
    if (this.link.state !== "live" || (name === this.me.name && color === this.me.color)) return;
    this.act({ case: "setProfile", value: { name, color } });
  }

  private subscription() {
    return { people: true, messages: true, readings: true, ...this.gauges.wanted };
  }

  private subscribe(): void {
    if (this.link.state === "live") this.act({ case: "subscribe", value: this.subscription() });
  }

  private joinOptions(room: string): JoinOptions {
    const { key, profile } = this.identity;
    return {
      room,
      code: roomCodes.get(room),
      spectator: this.address.spectator,
      hostToken: hostToken.value,
      password: perTab.get("password"),
      key,
      ...profile,
      subscription: this.subscription(),
      reconnectLimit: Infinity,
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

  private hearChange({ roomName, me, info, people }: Client): void {
    [this.me, this.info, this.people] = [me, info, people];
    this.identity.keepFirst(me);
    roomCodes.set(roomName, info.rules?.code ?? ""); // The host may change it while this person is inside.
    if (roomName !== this.address.room) {
      this.address = { ...this.address, room: roomName };
      showAddress(this.address);
      this.entered.emit();
    }
    this.changed.emit();
  }
}
