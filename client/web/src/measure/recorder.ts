import type { Readings } from "tautline/protocol";
import { isTieKind, type PartId, type Structure } from "tautline/structure";
import { includes, keyOf } from "../parts";
import type { Room } from "../room";
import { ropeOf, type Rope } from "../ropes";
import { pivotOf } from "./pivot";
import { subjectOf } from "./quantities";
import { Recording, type Moment } from "./recording";
import { nameOf, takeSamples } from "./samples";

/** Each body may need its pivot read too, and the server reads 16 for one person. */
export const maxParts = 6;

export interface Followed extends PartId {
  name: string;

  /** Otherwise the next selection takes its place. */
  isKept: boolean;
}

export const canBePlotted = (structure: Structure, { kind, id }: PartId): boolean =>
  isTieKind(kind) || (kind === "body" && structure.body(id)?.fixed === false);

/** Those of a selection that are worth plotting. A whole rope is shown by its middle bead and its first link. */
export function plottedOf(structure: Structure, selection: readonly PartId[]): PartId[] {
  const rope = selection.length > 1 ? ropeOf(structure, selection[0]) : undefined;
  const isOneRope = rope && selection.every((part) => ropeOf(structure, part) === rope);
  const parts = isOneRope ? standInsFor(rope) : selection;
  return parts.filter((part) => canBePlotted(structure, part)).slice(0, maxParts);
}

const standInsFor = ({ beads, links }: Rope): PartId[] => [
  { kind: "body", id: beads[beads.length >> 1] },
  ...links.slice(0, 1).map((id): PartId => ({ kind: "string", id })),
];

/** Asks the server for exact readings of the parts that are followed, and records them. */
export class Recorder {
  readonly recording = new Recording();
  parts: Followed[] = [];
  private latest?: { readings: Readings; moment: Moment };

  constructor(private readonly room: Room) {
    room.entered.listen(() => {
      this.latest = undefined;
      this.recording.leaveRoom();
      this.removeAll();
    });
    room.changed.listen(() => this.follow(this.parts)); // A body may have been tied to another pivot.
    room.gauges.read.listen((readings) => {
      this.latest = { readings, moment: this.momentOf(readings) };
      this.record();
    });
    // Readings can come before the structure that they belong to.
    room.snapshot.listen(({ tick }) => tick === this.latest?.moment.tick && this.record());
  }

  /** Replaces the parts of the same kinds that are not kept. Selecting nothing replaces none. */
  select(wanted: readonly PartId[]): void {
    const isReplaced = (old: Followed): boolean =>
      !old.isKept && wanted.some(({ kind }) => subjectOf(kind) === subjectOf(old.kind)) && !includes(wanted, old);
    this.parts = this.parts.filter((old) => !isReplaced(old));
    this.add(wanted, false);
  }

  add(wanted: readonly PartId[], isKept: boolean): void {
    const structure = this.room.newest?.structure;
    if (!structure) return;
    const fresh = wanted
      .filter((part) => !includes(this.parts, part))
      .map(({ kind, id }) => ({ kind, id, name: nameOf(structure, { kind, id }), isKept }));
    this.follow([...this.parts, ...fresh].slice(0, maxParts));
  }

  remove(part: PartId): void {
    this.follow(this.parts.filter((other) => keyOf(other) !== keyOf(part)));
  }

  removeAll(): void {
    this.follow([]);
  }

  private follow(parts: Followed[]): void {
    const structure = this.room.newest?.structure;
    this.parts = parts;
    for (const part of parts) if (structure?.find(part)) part.name = nameOf(structure, part);
    const bodies = parts.flatMap(({ kind, id }) =>
      kind === "body" ? [id, (structure && pivotOf(structure, id)?.id) ?? id] : [],
    );
    this.room.gauges.want("plots", { bodies, tensions: parts.some(({ kind }) => isTieKind(kind)) });
  }

  private momentOf({ epoch, tick, time }: Readings): Moment {
    const newest = this.room.info.newestTick;
    const newestTick = newest === undefined ? undefined : Number(newest);
    return { epoch: Number(epoch), tick: Number(tick), time, newestTick };
  }

  private record(): void {
    const { newest, gauges } = this.room;
    if (!this.latest || newest?.epoch !== this.latest.moment.epoch) return;
    this.recording.add(this.latest.moment, takeSamples(this.parts, this.latest.readings, gauges, newest.structure));
  }
}
