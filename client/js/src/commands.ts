import type { MessageInitShape } from "@bufbuild/protobuf";
import { exactWorld } from "./exact.js";
import { longAnswered } from "./generated.js";
import { ProtocolError } from "./protocol.js";
import type { Close_Reason, CommandSchema, Refusal_Reason, Reply, SnapshotPart, Welcome } from "./protocol.js";
import type { Structure } from "./structure.js";
import type { World } from "./world.js";

export type Action = NonNullable<MessageInitShape<typeof CommandSchema>["action"]>;

/** A command without its number. */
export interface Request {
  action: Action;
  gesture?: bigint;
  allRooms?: boolean;
}

/** The server said no. */
export class Refused extends Error {
  override name = "Refused";

  constructor(
    readonly reason: Refusal_Reason,
    message: string,
  ) {
    super(message);
  }
}

/** The connection could not be made, or has ended for good. */
export class Disconnected extends Error {
  override name = "Disconnected";

  constructor(
    readonly reason: Close_Reason,
    message: string,
  ) {
    super(message);
  }
}

export interface Answer {
  reply: Reply;
  attachment: Uint8Array;
  state?: World;
}

interface Pending {
  request: Request;
  resolve(answer: Answer): void;
  reject(error: Error): void;
}

function joined(pieces: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** Commands from when they are sent until they are answered, across connections. */
export class Commands {
  private readonly pending = new Map<bigint, Pending>();
  private last = 0n;

  /** The highest number that has had its reply. */
  lastReply = 0n;
  private window = 0;
  private pieces: Uint8Array[] = [];
  private state?: { parts: SnapshotPart[]; structure?: Structure };

  constructor(private readonly transmit: (number: bigint, request: Request) => void) {}

  /** Every command up to this number has had its reply. */
  get answered(): bigint {
    for (const number of this.pending.keys()) return number - 1n;
    return this.last;
  }

  get isFull(): boolean {
    return this.last - this.answered >= this.window;
  }

  /** Rejects with the server's reason. */
  send(request: Request): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.isFull) throw new Error("the server has yet to answer what you did before");
      this.transmit(this.last + 1n, request);
      this.pending.set(++this.last, { request, resolve, reject });
    });
  }

  hearWelcome(welcome: Welcome, resumed: boolean): void {
    this.window = welcome.commandWindow;
    this.pieces = [];
    this.state = undefined;
    if (!resumed) this.fail(new Error("the server restarted before it answered, so that may not have applied"));
    for (const [number, { request }] of this.pending) {
      if (number > welcome.lastCommand) this.transmit(number, request);
    }
  }

  hearAttachment(bytes: Uint8Array): void {
    this.pieces.push(bytes);
  }

  hearState(part: SnapshotPart, structure: Structure | undefined): void {
    (this.state ??= { parts: [], structure }).parts.push(part);
  }

  hearReply(reply: Reply): void {
    if (reply.number > this.last) throw new ProtocolError("a reply answers no command");
    const pending = this.pending.get(reply.number);
    if (!pending) return; // It came by the earlier connection too.
    if (reply.number > this.lastReply) this.lastReply = reply.number;
    const isLong = !reply.refusal && longAnswered.has(pending.request.action.case);
    const state = isLong && this.state ? exactWorld(this.state.parts, this.state.structure) : undefined;
    if (isLong) this.state = undefined;
    this.pending.delete(reply.number);
    if (reply.refusal) return pending.reject(new Refused(reply.refusal.reason, reply.refusal.message));
    const pieces = isLong ? this.pieces.splice(0) : [];
    if (pending.request.action.case === "exportScene" && pieces.length === 0) {
      return pending.reject(new Error("the connection broke while the scene was on its way; try again"));
    }
    pending.resolve({ reply, attachment: joined(pieces), state });
  }

  fail(error: Error): void {
    for (const pending of this.pending.values()) pending.reject(error);
    this.pending.clear();
    this.last = this.lastReply = 0n;
  }
}

/** Names a body or a person in a command. */
export const byId = (id: bigint | number | string) => ({ by: { case: "id" as const, value: BigInt(id) } });
