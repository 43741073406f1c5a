import { bytesOf } from "tautline/arguments";
import { byId, type Action } from "tautline/commands";
import type { Added, IdRange } from "tautline/protocol";
import { listNames, partKinds, type PartId, type PartKind, type Structure } from "tautline/structure";
import { zero, type Vec } from "tautline/vec";
import type { Room } from "../room";
import type { Fields, Piece } from "./pieces";
import type { Workshop } from "./workshop";

const maxEditsPerBatch = 1024;

const json = (value: unknown): Uint8Array => bytesOf(JSON.stringify(value));
const idsIn = (range?: IdRange): number[] =>
  Array.from({ length: range?.count ?? 0 }, (_, i) => Number(range?.first) + i);
const partsIn = (added?: Added): PartId[] =>
  partKinds.flatMap((kind) => idsIn(added?.[listNames[kind]]).map((id) => ({ kind, id })));
export const refOf = ({ kind, id }: PartId) => ({ by: { case: `${kind}Id` as const, value: BigInt(id) } });

function shiftOf(parts: readonly PartId[], { x, y }: Vec) {
  const ids = (wanted: PartKind): bigint[] => parts.filter(({ kind }) => kind === wanted).map(({ id }) => BigInt(id));
  return { bodies: ids("body"), walls: ids("wall"), zones: ids("zone"), by: { x, y } };
}

export function batchesOf(edits: Action[]): Action[] {
  if (edits.length === 1) return edits;
  return Array.from({ length: Math.ceil(edits.length / maxEditsPerBatch) }, (_, i) => ({
    case: "batch",
    value: { edits: edits.slice(i * maxEditsPerBatch, (i + 1) * maxEditsPerBatch).map((action) => ({ action })) },
  }));
}

export type Change = [PartId, Fields];

const setting = ([part, fields]: Change): Action => ({
  case: "set",
  value: { part: refOf(part), fields: json(fields) },
});

/** Edits that are given the same one are one step for Undo. */
export const newGesture = (): bigint => BigInt(crypto.getRandomValues(new Uint32Array(1))[0]) + 1n;

/** Sends this person's edits. Each is one step for Undo, which the server keeps. */
export class Editor {
  constructor(
    private readonly room: Room,
    private readonly workshop: Workshop,
  ) {}

  // These show a refusal to the user, and then give no parts.

  /** The piece's names hold only within it. The server numbers them, so that "ball" becomes "ball 7". */
  async add(piece: Piece): Promise<PartId[]> {
    const answer = await this.room.attempt({ case: "add", value: { piece: json(piece), numbered: true } });
    return partsIn(answer?.reply.added);
  }

  /** Ties go with their bodies, whether they are among the parts or not. */
  async copy(parts: readonly PartId[], by: Vec): Promise<PartId[]> {
    return partsIn((await this.room.attempt({ case: "copy", value: shiftOf(parts, by) }))?.reply.added);
  }

  async change(part: PartId, fields: Fields): Promise<PartId[]> {
    return (await this.room.attempt(setting([part, fields]))) ? [part] : [];
  }

  /** Also puts the bodies in `places` there, at rest. False if it was refused. */
  async move(parts: readonly PartId[], by: Vec, places: [bodyId: number, position: Vec][]): Promise<boolean> {
    const edits = places.map(([id, position]): Action => ({
      case: "place",
      value: { body: byId(id), position, velocity: zero },
    }));
    if (parts.length > 0) edits.unshift({ case: "move", value: shiftOf(parts, by) });
    const gesture = newGesture();
    return (await Promise.all(batchesOf(edits).map((batch) => this.room.attempt(batch, { gesture })))).every(Boolean);
  }

  // These wait for earlier strokes, and reject with the server's reason, which belongs beside the field.

  /** A null in a pair keeps that coordinate. */
  set(parts: readonly PartId[], fields: Fields): Promise<void> {
    return this.setEach(parts.map((part) => [part, fields]));
  }

  async setEach(changes: Change[]): Promise<void> {
    if (await this.workshop.turn()) await this.send(changes);
  }

  /** For changes that build on what the parts have. They wait for earlier ones to show, or they would undo those. */
  async amend(changesIn: (structure: Structure) => Change[]): Promise<void> {
    let answer: Promise<void> | undefined;
    await this.workshop.submit({
      isRelative: true,
      plan: () => undefined,
      send: () => {
        const changes = this.room.newest ? changesIn(this.room.newest.structure) : [];
        answer = this.send(changes);
        return answer.then(
          () => changes.map(([part]) => part),
          () => [],
        );
      },
    });
    await answer;
  }

  async setSettings(value: { title?: string; gravityX?: number; gravityY?: number }): Promise<void> {
    if (await this.workshop.turn()) await this.room.ask({ case: "setSettings", value });
  }

  private async send(changes: Change[]): Promise<void> {
    const gesture = newGesture();
    await Promise.all(batchesOf(changes.map(setting)).map((batch) => this.room.ask(batch, { gesture })));
  }
}
