import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import type { Vec } from "./vec.js";
import { Commands, Disconnected, type Answer, type Request } from "./commands.js";
import { Guesses, type Standing } from "./guesses.js";
import { knock, noAnswer } from "./knock.js";
import { isHidden, isOwnServer, platform, type Timer } from "./platform.js";
import {
  ClientMessageSchema,
  Close_Reason,
  Role,
  ServerMessageSchema,
  SnapshotFormat,
  type HelloSchema,
  type ServerMessage,
  type SnapshotPart,
  type Welcome,
} from "./protocol.js";
import { Replica } from "./replica.js";
import type { World } from "./world.js";

type Outgoing = NonNullable<MessageInitShape<typeof ClientMessageSchema>["kind"]>;
export type Greeting = Omit<MessageInitShape<typeof HelloSchema>, "$typeName">;

export type Link =
  | { state: "connecting" | "live" }
  | { state: "reconnecting"; cause: string }
  | { state: "ended"; cause: string; reason: Close_Reason; room?: string };

export interface SessionHooks {
  /** Asked for each connection, so that it can be up to date. */
  greeting(): Greeting;

  /** Unless false, `sample` asks for every tick, and draws this person's pushes and grabs ahead. */
  lowLatency?: boolean;
  onLink(link: Link): void;
  onSnapshot(snapshot: World): void;

  /** The welcome, and whatever is neither the world nor an answer. */
  onMessage(message: ServerMessage["kind"]): void;
}

// In ms.
const pingInterval = 1000;
const silenceLimit = 5000;
const firstRedialWait = 100;
const maxRedialWait = 2000;
const ackInterval = 75;
const drawingPause = 1000; // Without a frame, as in a hidden tab, after which the usual snapshot rate will do.
const hostPatience = 250; // For the world. A host may have come to free a stuck room.

const maxUnacknowledged = 8;
const protocolVersion = 1;
const passingReasons = [
  Close_Reason.SILENCE,
  Close_Reason.SERVER_FULL,
  Close_Reason.SERVER_STOPPING,
  Close_Reason.TOO_MANY_ATTEMPTS,
];

const noWebSocket =
  "the server answers, but no WebSocket reaches it; a proxy may stop them, or this device may not trust the certificate";

const notConnected = ({ reason, cause }: { reason: Close_Reason; cause: string }): Disconnected =>
  new Disconnected(reason, `not connected: ${cause}`);

const unreached = (url: string): string => `${url} does not answer, or lacks this page's --web-origin`;

/** One player in one room, through as many WebSockets as it takes. */
export class Session {
  link: Link = { state: "connecting" };

  /** That of the latest connection that has brought a world. */
  replica?: Replica;

  private readonly guesses = new Guesses();
  private standing: Standing = {};
  private lastDrawn = -Infinity;
  private toldEveryTick = false;
  private socket?: WebSocket;
  private welcome?: Welcome;
  private arriving?: Replica;
  private readonly commands = new Commands((number, request) =>
    this.transmit({ case: "command", value: { number, ...request } }),
  );
  private nextEvent = 0n;
  private parts = 0n;
  private lastAck = -Infinity;
  private unacknowledged = 0;
  private lastHeard = 0;
  private redialWait = firstRedialWait;
  private redialTimer?: Timer;
  private worldTimer?: Timer;
  private ackTimer?: Timer;
  private readonly pingTimer: Timer;

  constructor(
    private readonly url: string,
    private readonly hooks: SessionHooks,
  ) {
    this.dial(isOwnServer(url) ? noAnswer : unreached(url));
    this.pingTimer = setInterval(() => this.ping(), pingInterval); // Last, or a throw would leave it running.
  }

  /** A command would fail now, but may not later. */
  get mustWait(): boolean {
    return this.link.state === "live" ? this.commands.isFull : this.link.state !== "ended";
  }

  send(request: Request): Promise<Answer> {
    if (this.link.state === "ended") return Promise.reject(notConnected(this.link));
    if (this.link.state !== "live") return Promise.reject(new Error("not connected"));
    const { guesses, replica } = this;
    const answer = this.commands.send(request);
    const ticket =
      this.draws && replica && guesses.note(request.action, replica, this.standing, performance.now() / 1000);
    if (ticket) {
      answer.then(
        ({ reply }) => guesses.hearAnswer(ticket, reply),
        () => guesses.hearAnswer(ticket),
      );
    }
    return answer;
  }

  /** The world to draw at `now` (s): as the server had it, and with this person's own body drawn ahead. */
  sample(now: number): { served: World; drawn: World } | undefined {
    const { replica } = this;
    this.lastDrawn = performance.now();
    const served = replica?.sample(now);
    return replica && served && { served, drawn: this.guesses.draw(served, replica, this.standing, now) };
  }

  point(position: Vec | undefined): void {
    if (this.link.state === "live") this.transmit({ case: "point", value: { position } });
  }

  end(cause: string, reason: Close_Reason, room?: string): void {
    this.hangUp();
    clearInterval(this.pingTimer);
    this.commands.fail(notConnected({ reason, cause }));
    this.setLink({ state: "ended", cause, reason, room });
  }

  private get draws(): boolean {
    return this.hooks.lowLatency !== false && performance.now() - this.lastDrawn < drawingPause;
  }

  private async tryAgain(): Promise<void> {
    // Node needs no knock, and a page may not read another server's answer to one.
    if (!isOwnServer(this.url)) return this.dial(unreached(this.url));
    const obstacle = await knock(this.url);
    if (this.link.state === "ended") return;
    if (obstacle) this.redial(obstacle);
    else this.dial(noWebSocket);
  }

  private dial(causeIfUnopened: string): void {
    const socket = (this.socket = new platform.WebSocket(this.url));
    socket.binaryType = "arraybuffer";
    this.lastHeard = performance.now();
    socket.onopen = () => {
      socket.onclose = () => this.redial("the connection broke");
      try {
        this.greet();
      } catch (error) {
        this.end((error as Error).message, Close_Reason.MALFORMED); // Such as an option of the wrong type.
      }
    };
    socket.onclose = () => this.redial(causeIfUnopened);
    // Only Node tells why, and there an error that nobody hears ends the program.
    socket.onerror = ({ message }: Event & { message?: string }) => {
      if (message !== undefined) causeIfUnopened = `no WebSocket opens at ${this.url}: ${message || noAnswer}`;
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      this.lastHeard = performance.now();
      try {
        this.hear(fromBinary(ServerMessageSchema, new Uint8Array(data)).kind);
      } catch (error) {
        this.end(`the client cannot follow the server (${String(error)}); reload or update it`, Close_Reason.MALFORMED);
      }
    };
  }

  private greet(): void {
    this.toldEveryTick = false;
    const resume = this.welcome && {
      playerId: this.welcome.playerId,
      token: this.welcome.resumeToken,
      nextEvent: this.nextEvent,
      lastReply: this.commands.lastReply,
    };
    this.transmit({
      case: "hello",
      value: {
        ...this.hooks.greeting(),
        protocolVersion,
        snapshotFormat: SnapshotFormat.COMPACT,
        noRepeats: true,
        resumable: true,
        tellsLastReply: true,
        resume,
      },
    });
  }

  private transmit(kind: Outgoing): void {
    const everyTick = this.draws === this.toldEveryTick ? undefined : !this.toldEveryTick;
    const bytes = toBinary(
      ClientMessageSchema,
      create(ClientMessageSchema, { kind, answered: this.commands.answered, everyTick }),
    );
    const limit = this.welcome?.maxMessageBytes ?? Infinity;
    if (bytes.length > limit) throw new Error(`that is over the server's limit of ${limit} bytes`);
    if (this.socket?.readyState !== platform.WebSocket.OPEN) return;
    this.socket.send(bytes);
    this.toldEveryTick = everyTick ?? this.toldEveryTick;
  }

  private hear(kind: ServerMessage["kind"]): void {
    switch (kind.case) {
      case "structure":
        return this.arriving?.addStructure(kind.value);
      case "snapshot":
        return this.hearSnapshot(kind.value);
      case "attachment":
        return this.commands.hearAttachment(kind.value.bytes);
      case "state":
        return this.commands.hearState(kind.value, this.arriving?.structure);
      case "reply":
        return this.commands.hearReply(kind.value);
      case "close": {
        const { message, reason, room } = kind.value;
        return passingReasons.includes(reason) ? this.redial(message) : this.end(message, reason, room);
      }
      case "welcome":
        this.hearWelcome(kind.value);
        break;
      case "room":
        this.standing.room = kind.value;
        break;
      case undefined:
        // The server's prompt, which keeps a hidden tab in the room, where timers hardly run.
        return this.transmit({ case: "ping", value: {} });
      case "events":
        this.nextEvent = kind.value.next;
    }
    this.hooks.onMessage(kind);
  }

  private hearWelcome(welcome: Welcome): void {
    const resumed = welcome.playerId === this.welcome?.playerId;
    this.welcome = welcome;
    this.standing = { me: welcome.person, room: welcome.room };
    this.nextEvent = welcome.nextEvent;
    this.arriving = new Replica(welcome.snapshotRate);
    this.parts = 0n;
    this.commands.hearWelcome(welcome, resumed);
    if (welcome.person?.role === Role.HOST) this.worldTimer = setTimeout(() => this.goLive(), hostPatience);
  }

  private hearSnapshot(part: SnapshotPart): void {
    this.parts++;
    const snapshot = this.arriving?.addSnapshot(part, this.lastHeard / 1000);
    if (!snapshot) return;
    clearTimeout(this.ackTimer);
    const maySkip = this.lastHeard - this.lastAck < ackInterval && ++this.unacknowledged < maxUnacknowledged;
    // None may follow the backlog of a stall, since the server waits while it believes that to be on its way.
    if (maySkip) this.ackTimer = setTimeout(() => this.acknowledge(part.sequence), ackInterval);
    else this.acknowledge(part.sequence);
    this.replica = this.arriving;
    this.goLive();
    this.hooks.onSnapshot(snapshot);
  }

  private acknowledge(sequence: bigint): void {
    this.transmit({ case: "ack", value: { whole: sequence, heard: sequence, parts: this.parts } });
    this.lastAck = performance.now();
    this.unacknowledged = 0;
  }

  private goLive(): void {
    if (this.link.state === "live") return;
    this.redialWait = firstRedialWait;
    this.setLink({ state: "live" });
  }

  private ping(): void {
    if (!this.socket) return;
    if (performance.now() - this.lastHeard > silenceLimit && !isHidden()) this.redial("the server has gone quiet");
    else if (this.arriving) this.transmit({ case: "ping", value: {} });
  }

  private hangUp(): void {
    this.guesses.giveUp();
    clearTimeout(this.redialTimer);
    clearTimeout(this.worldTimer);
    clearTimeout(this.ackTimer);
    if (this.socket) this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket?.close();
    this.socket = this.arriving = undefined;
  }

  private redial(cause: string): void {
    this.hangUp();
    this.redialTimer = setTimeout(() => void this.tryAgain(), this.redialWait);
    this.redialWait = Math.min(2 * this.redialWait, maxRedialWait);
    this.setLink({ state: "reconnecting", cause });
  }

  private setLink(link: Link): void {
    this.link = link;
    this.hooks.onLink(link);
  }
}
