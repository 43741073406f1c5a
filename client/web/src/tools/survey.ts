import type { Body, Grouped } from "tautline/structure";
import { distance, length, type Vec } from "tautline/vec";
import { positionAt, velocityAt, type World } from "tautline/world";
import type { Room } from "../room";

/** Of the exact readings that one person may have; the plots want the rest. */
const maxSurveyed = 4;

/** A body as it is drawn. One that the server has yet to make has only the promise of an id. */
export interface Disc {
  readonly id: number | Promise<number | undefined>;
  readonly name: string;
  readonly radius: number;
  readonly mass: number;
  readonly fixed: boolean;
  readonly groups?: Grouped;
  position: Vec;
}

export const discOf = (world: World, { id, name, radius, mass, fixed, group, passes }: Body): Disc => ({
  id,
  name,
  radius,
  mass,
  fixed,
  groups: { group, passes },
  position: positionAt(world, world.structure.indexOf(id)),
});

/** The same body, where it is drawn now. */
export function following(world: World, disc: Disc): Disc {
  const body = typeof disc.id === "number" && world.structure.body(disc.id);
  return body ? discOf(world, body) : disc;
}

export type Locate = (disc: Disc) => Vec;

/** Works something out from where bodies are. It is run again once their places are known exactly. */
export type Plan<Value> = (locate: Locate) => Value;

/** Snapshots are rounded, but balls pass on an impact only if they truly touch. So this asks where bodies are. */
export class Survey {
  private recent: number[] = [];
  private awaited: number[] = [];

  constructor(private readonly room: Room) {
    this.ask(); // The earliest wish is the last to be crowded out.
  }

  /** Runs the plan with what is known, and asks for what is not, so that it has mostly come by the end of a drag. */
  estimate<Value>(plan: Plan<Value>): Value {
    const { value, ids } = this.run(plan);
    if (ids.some((id) => !this.recent.includes(id))) {
      this.recent = [...new Set([...ids, ...this.recent])].slice(0, maxSurveyed);
      this.ask();
    }
    return value;
  }

  /** `wait` must resolve once its condition holds, or it has waited long enough. */
  async settle<Value>(plan: Plan<Value>, wait: (holds: () => boolean) => Promise<void>): Promise<Value> {
    this.awaited = this.run(plan).ids;
    this.ask();
    await wait(() => this.awaited.every((id) => !this.isStill(id) || this.exactly(id)));
    this.awaited = [];
    return this.run(plan).value;
  }

  /** Gives up the readings, which cost bytes with each snapshot. */
  rest(): void {
    this.recent = [];
    this.ask();
  }

  private ask(): void {
    this.room.gauges.want("survey", { bodies: [...this.recent, ...this.awaited].sort((a, b) => a - b) });
  }

  private run<Value>(plan: Plan<Value>): { value: Value; ids: number[] } {
    const ids = new Set<number>();
    const value = plan(({ id, position }) => {
      if (typeof id !== "number" || !this.isStill(id)) return position;
      ids.add(id);
      return this.exactly(id) ?? position;
    });
    return { value, ids: [...ids].slice(0, maxSurveyed) };
  }

  /** A moving body is no longer where any reading says. */
  private isStill(id: number): boolean {
    const { newest } = this.room;
    const index = newest?.structure.indexOf(id) ?? -1;
    return !!newest && index >= 0 && (newest.clockSpeed === 0 || length(velocityAt(newest, index)) === 0);
  }

  /** A reading that disagrees with the snapshot is from before or after it. */
  private exactly(id: number): Vec | undefined {
    const { newest, gauges } = this.room;
    const read = gauges.motions.get(id)?.position;
    if (!newest || !read) return undefined;
    return distance(read, positionAt(newest, newest.structure.indexOf(id))) <= 2 * newest.accuracy ? read : undefined;
  }
}
