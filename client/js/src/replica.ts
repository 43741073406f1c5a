import { CompactSnapshot } from "./compact.js";
import { ProtocolError, type SnapshotPart, type StructurePart } from "./protocol.js";
import { RenderClock } from "./render-clock.js";
import { Structure } from "./structure.js";
import { Timeline } from "./timeline.js";
import type { World } from "./world.js";

/** One connection's copy of the world. It has no socket and no clock; times are in seconds. */
export class Replica {
  /** The newest, which may be ahead of the snapshots. */
  structure?: Structure;

  private pieces: StructurePart[] = [];
  private arriving?: CompactSnapshot;
  private previous?: CompactSnapshot;
  private shown?: { timeline: Timeline; clock: RenderClock };

  constructor(private readonly snapshotRate: number) {}

  addStructure(piece: StructurePart): void {
    this.pieces.push(piece);
    if (!piece.last) return;
    this.structure = new Structure(this.pieces, piece.fromVersion === 0n ? undefined : this.structure);
    this.pieces = [];
  }

  /** Returns the snapshot if this part made it whole. */
  addSnapshot(part: SnapshotPart, now: number): World | undefined {
    if (!this.structure) throw new ProtocolError("a snapshot came before its structure");
    this.arriving ??= new CompactSnapshot(part, this.structure, this.previous);
    const snapshot = this.arriving.add(part);
    if (!snapshot) return undefined;
    this.previous = this.arriving;
    this.arriving = undefined;
    if (this.shown?.timeline.newest.epoch === snapshot.epoch) {
      this.shown.timeline.add(snapshot);
      this.shown.clock.observe(snapshot, now);
    } else {
      this.shown = { timeline: new Timeline(snapshot), clock: new RenderClock(snapshot, 1 / this.snapshotRate, now) };
    }
    return snapshot;
  }

  get newest(): World | undefined {
    return this.shown?.timeline.newest;
  }

  /** World time between snapshots, as measured. */
  get snapshotInterval(): number {
    return this.shown?.clock.interval ?? 1 / this.snapshotRate;
  }

  drawTime(now: number): number {
    return this.shown?.clock.timeAt(now) ?? 0;
  }

  /** The world as the server had it at the time to draw. */
  sample(now: number): World | undefined {
    return this.shown?.timeline.sample(this.drawTime(now));
  }
}
