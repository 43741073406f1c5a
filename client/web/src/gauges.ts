import type { Readings } from "tautline/protocol";
import { Signal } from "tautline/signal";
import { isTieKind, type PartId, type TieKind } from "tautline/structure";
import type { Vec } from "tautline/vec";
import type { Motion } from "tautline/world";

/** The server reads no more for one person. */
const maxBodies = 16;

export type Tensions = Record<TieKind, Map<number, number>>;

interface Wish {
  bodies?: readonly number[];
  tensions?: boolean;
}

/** Exact readings from the server, where snapshots are rounded. They cost bytes, so only what is wanted comes. */
export class Gauges {
  /** N, by the tie's kind and id. A push is negative. */
  tensions: Tensions = { string: new Map(), rod: new Map(), spring: new Map() };

  /** By the body's id. */
  motions = new Map<number, Motion>();

  /** Emits once the two above are up to date. */
  readonly read = new Signal<Readings>();
  readonly wishesChanged = new Signal();
  private readonly wishes = new Map<string, Wish>();

  get wanted(): { bodies: bigint[]; tensions: boolean } {
    const wishes = [...this.wishes.values()];
    return {
      bodies: [...new Set(wishes.flatMap(({ bodies }) => bodies ?? []))].slice(0, maxBodies).map(BigInt),
      tensions: wishes.some(({ tensions }) => tensions),
    };
  }

  tensionOf({ kind, id }: PartId): number | undefined {
    return isTieKind(kind) ? this.tensions[kind].get(id) : undefined;
  }

  /** Replaces the wish of that part of the page. */
  want(wisher: string, wish: Wish): void {
    const before = Object.values(this.wanted).join();
    this.wishes.set(wisher, wish);
    if (Object.values(this.wanted).join() !== before) this.wishesChanged.emit();
  }

  hear(readings: Readings): void {
    const { ids = [], motions = [] } = readings.bodies ?? {};
    const at = (index: number): Vec => ({ x: motions[index], y: motions[index + 1] });
    this.motions = new Map(ids.map((id, i) => [Number(id), { position: at(4 * i), velocity: at(4 * i + 2) }]));
    const byId = (ties: bigint[], tensions: number[]) => new Map(ties.map((id, i) => [Number(id), tensions[i]]));
    this.tensions = {
      string: byId(readings.strings, readings.tensions),
      rod: byId(readings.rods, readings.rodTensions),
      spring: byId(readings.springs, readings.springTensions),
    };
    this.read.emit(readings);
  }
}
