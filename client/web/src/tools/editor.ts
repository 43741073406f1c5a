import type { Action } from "../net/commands";
import type { Added, IdRange } from "../net/protocol";
import type { PartId, PartKind } from "../net/structure";
import type { World } from "../net/world";
import { bytesOf, type Room } from "../room";
import { Signal } from "../signal";
import type { Vec } from "../vec";
import { fieldsOf, reference, type Fields, type Piece } from "./pieces";

const maxUndoSteps = 200;
const listNames = { body: "bodies", string: "strings", wall: "walls", zone: "zones" } as const;
const kinds = Object.keys(listNames) as PartKind[];

const json = (value: unknown): Uint8Array => bytesOf(JSON.stringify(value));
const idsIn = (range?: IdRange): number[] =>
  Array.from({ length: range?.count ?? 0 }, (_, i) => Number(range?.first) + i);
const partsIn = (added?: Added): PartId[] =>
  kinds.flatMap((kind) => idsIn(added?.[listNames[kind]]).map((id) => ({ kind, id })));
const refOf = ({ kind, id }: PartId) => ({ by: { case: `${kind}Id` as const, value: BigInt(id) } });

interface Removed {
  part: PartId;
  fields: Fields;
  ends?: [number, number];
}

/** This person's edits, each of which can be undone by another edit. Other people's are left alone. */
export class Editor {
  readonly changed = new Signal();
  private steps: (() => Promise<unknown>)[] = [];
  private undoing: Promise<unknown> = Promise.resolve();

  /** A part that is brought back has a new id, while older steps still know it by the old one. */
  private readonly successors = new Map<string, number>();

  constructor(private readonly room: Room) {
    room.newEpoch.listen(() => {
      this.steps = [];
      this.successors.clear();
      this.changed.emit();
    });
  }

  get canUndo(): boolean {
    return this.steps.length > 0;
  }

  undo(): void {
    const step = this.steps.pop();
    if (step) this.undoing = this.undoing.then(step);
    this.changed.emit();
  }

  async add(piece: Piece): Promise<void> {
    const parts = await this.addParts(piece);
    if (parts) this.remember(() => this.removeParts(parts.map((part) => this.current(part))));
  }

  /** `before` has what to go back to for fields that the part has no value of its own for. */
  async set(part: PartId, fields: Fields, before: Fields = {}): Promise<boolean> {
    const now = this.room.newest && fieldsOf(part, this.room.newest);
    const old = Object.fromEntries(Object.keys(fields).map((key) => [key, before[key] ?? now?.[key]]));
    const send = (values: Fields) =>
      this.room.attempt({ case: "set", value: { part: refOf(this.current(part)), fields: json(values) } });
    if (!(await send(fields))) return false;
    if (Object.values(old).some((value) => value !== undefined)) this.remember(() => send(old));
    return true;
  }

  async setGravity(gravity: Vec): Promise<boolean> {
    const send = ({ x, y }: Vec) => this.room.attempt({ case: "setGravity", value: { x, y } });
    const old = this.room.newest?.structure.gravity;
    if (!(await send(gravity))) return false;
    if (old) this.remember(() => send(old));
    return true;
  }

  /** `world` is as the user saw it. */
  async remove(part: PartId, world: World): Promise<void> {
    const ties = world.structure.strings.filter(({ id, a, b }) =>
      part.kind === "string" ? id === part.id : part.kind === "body" && (a === part.id || b === part.id),
    );
    const removed = ties.map(({ id, a, b }): Removed => ({
      part: { kind: "string", id },
      fields: fieldsOf({ kind: "string", id }, world) ?? {},
      ends: [a, b],
    }));
    if (part.kind !== "string") removed.unshift({ part, fields: fieldsOf(part, world) ?? {} });
    if (await this.room.attempt({ case: "remove", value: refOf(part) })) this.remember(() => this.bringBack(removed));
  }

  private remember(step: () => Promise<unknown>): void {
    if (this.steps.push(step) > maxUndoSteps) this.steps.shift();
    this.changed.emit();
  }

  private current({ kind, id }: PartId): PartId {
    const next = this.successors.get(`${kind} ${id}`);
    return next === undefined ? { kind, id } : this.current({ kind, id: next });
  }

  private async addParts(piece: Piece): Promise<PartId[] | undefined> {
    const answer = await this.room.attempt({ case: "add", value: { piece: json(piece) } });
    return answer && partsIn(answer.reply.added);
  }

  /** Someone may have removed some of them already, so each goes alone and only a total failure is shown. */
  private async removeParts(parts: PartId[]): Promise<void> {
    const removals = parts.reverse().map((part): Action => ({ case: "remove", value: refOf(part) }));
    const results = await Promise.allSettled(removals.map((removal) => this.room.ask(removal)));
    const [first] = results;
    if (first.status === "rejected" && results.every(({ status }) => status === "rejected")) {
      this.room.refused.emit((first.reason as Error).message);
    }
  }

  private async bringBack(removed: Removed[]): Promise<void> {
    for (const { part, fields, ends } of removed) {
      const [a, b] = ends?.map((id) => reference(this.current({ kind: "body", id }).id)) ?? [];
      const parts = await this.addParts({ [listNames[part.kind]]: [ends ? { ...fields, a, b } : fields] });
      if (parts) this.successors.set(`${part.kind} ${part.id}`, parts[0].id);
      else if (!ends) return;
    }
  }
}
