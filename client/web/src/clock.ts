import { Signal } from "tautline/signal";
import { clamp } from "tautline/vec";
import type { Room } from "./room";
import type { Workshop } from "./tools/workshop";

/** The ends move as the world runs, so they are looked up only when the wish is sent. */
export type Wish = number | "start" | "run" | "end";

/** Moves a host's room through time. A rewind takes a while, so only the latest wish waits behind one. */
export class Clock {
  readonly changed = new Signal();
  private waiting?: Wish;
  private rewinding?: Promise<void>;

  /** Where the latest rewind goes, until a snapshot shows it. */
  private goal?: { tick: number; epoch: number };

  constructor(
    private readonly room: Room,
    private readonly workshop: Workshop,
  ) {
    room.entered.listen(() => (this.goal = undefined));
    room.snapshot.listen(({ epoch }) => {
      if (epoch >= (this.goal?.epoch ?? Infinity)) this.goal = undefined;
      this.changed.emit();
    });
  }

  get isStopped(): boolean {
    const { clock } = this.room.info;
    return clock?.paused === true || clock?.manual === true;
  }

  /** The one that the room is at, or is on its way to. */
  get tick(): number {
    return this.waiting === undefined ? this.here : this.tickOf(this.waiting);
  }

  get end(): number {
    return Number(this.room.info.newestTick ?? this.room.newest?.tick ?? 0);
  }

  get run(): number {
    return Number(this.room.info.runStart);
  }

  /** That of the run, so that what was built for it is there. A run that has not begun has nothing to show. */
  get start(): number {
    return this.run < this.end && this.run <= this.here ? this.run : Number(this.room.info.oldestTick);
  }

  goTo(wish: Wish): void {
    this.waiting = wish;
    this.rewinding ??= this.rewind().finally(() => (this.rewinding = undefined));
  }

  async step(): Promise<void> {
    if (this.tick < this.end) return this.goTo(this.tick + 1); // A new tick would end the way forward.
    if (await this.turn()) this.room.act({ case: "step", value: { ticks: 1n } });
  }

  pause(): void {
    this.room.act({ case: "setClock", value: { paused: true } });
  }

  play(): void {
    this.room.act({ case: "setClock", value: { paused: false, manual: false } });
  }

  startRun(): void {
    this.room.act({ case: "startRun", value: {} });
  }

  /** A run must not begin before the rewind or the edits that set it up. False if it is then too late. */
  async turn(): Promise<boolean> {
    await this.rewinding;
    return this.workshop.turn();
  }

  private get here(): number {
    return this.goal?.tick ?? this.room.newest?.tick ?? 0;
  }

  private tickOf(wish: Wish): number {
    return typeof wish === "number" ? clamp(wish, Number(this.room.info.oldestTick), this.end) : this[wish];
  }

  private async rewind(): Promise<void> {
    if (!(await this.workshop.turn())) this.waiting = undefined;
    // Its answer comes after word of any run that the latest edits have started.
    if (this.waiting === "run") await this.room.attempt({ case: "setClock", value: { paused: true } });
    while (this.waiting !== undefined) {
      const [wish, tick] = [this.waiting, this.tickOf(this.waiting)];
      this.waiting = undefined;
      if (wish === "end" && this.room.info.newestTick === undefined) return this.pause();
      this.goal = { tick, epoch: Infinity };
      const value = { tick: BigInt(tick), keepCommands: true, keepsFuture: true };
      const epoch = Number((await this.room.attempt({ case: "rewind", value }))?.reply.epoch ?? 0);
      this.goal = epoch > (this.room.newest?.epoch ?? 0) ? { tick, epoch } : undefined;
    }
    this.changed.emit();
  }
}
