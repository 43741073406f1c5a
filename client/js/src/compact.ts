import { clamp } from "./vec.js";
import { BitReader } from "./bit-reader.js";
import { ProtocolError, type RouteRun, type SnapshotPart } from "./protocol.js";
import { routesIn } from "./routes.js";
import type { Structure } from "./structure.js";
import type { World } from "./world.js";

const stepsPerSpeed = 24;
const mostSteps = 2 ** 48;

const whole = (value: number): number => clamp(Math.floor(value + 0.5), -mostSteps, mostSteps);

/** Gathers one compact snapshot, as docs/snapshots.md describes it. A WebSocket brings the parts in order. */
export class CompactSnapshot {
  readonly sequence: number;
  private readonly tick: number;
  private readonly step: number;
  private readonly numbers: Float64Array;
  private readonly routeRuns: RouteRun[] = [];
  private decoded = 0;

  constructor(
    private readonly header: SnapshotPart,
    private readonly structure: Structure,
    private baseline?: CompactSnapshot,
  ) {
    if (header.bodies.case !== "compact") throw new ProtocolError("a snapshot is not compact");
    if (Number(header.structureVersion) !== structure.version || header.bodyCount !== structure.bodies.length) {
      throw new ProtocolError("a snapshot does not match the world's structure");
    }
    this.sequence = Number(header.sequence);
    this.tick = Number(header.tick);
    const age = Number(header.bodies.value.baselineAge);
    if (age === 0) this.baseline = undefined;
    else if (baseline?.sequence !== this.sequence - age) throw new ProtocolError("a snapshot's baseline never came");
    this.step = this.baseline?.step ?? header.bodies.value.step;
    this.numbers = this.baseline?.numbersFor(structure) ?? new Float64Array(4 * header.bodyCount);
  }

  /** Returns the world once it is whole. */
  add(part: SnapshotPart): World | undefined {
    if (part.bodies.case !== "compact" || part.first !== this.decoded)
      throw new ProtocolError("a snapshot lacks a part");
    const run = part.bodies.value;
    const end = this.decoded + run.count;
    if (end > this.header.bodyCount) throw new ProtocolError("a snapshot has too many bodies");
    if (part.routes) this.routeRuns.push(part.routes);

    const { numbers, structure } = this;
    const elapsed = this.baseline ? (this.tick - this.baseline.tick) / structure.tickRate : 0;
    const fall = [structure.gravity.x, structure.gravity.y].map((pull) =>
      whole((pull * elapsed) / (stepsPerSpeed * this.step)),
    );
    const stepsPerSum = (stepsPerSpeed / 2) * elapsed;
    const bits = new BitReader(run.bits);
    while (this.decoded < end) {
      const moved = bits.bit() === 0;
      if (!moved && bits.bit() === 1) {
        const stayed = bits.code(0) + 1;
        if (this.decoded + stayed > end) throw new ProtocolError("a snapshot's part holds more bodies than it says");
        this.decoded += stayed;
        continue;
      }
      const at = 4 * this.decoded++;
      numbers[at] += bits.signedCode(moved ? run.positionOrder : 0);
      numbers[at + 1] += bits.signedCode(moved ? run.positionOrder : 0);
      for (let axis = 0; axis < 2; axis++) {
        const earlier = numbers[at + 2 + axis];
        const velocity = earlier + (moved ? bits.signedCode(run.velocityOrder) : fall[axis] + bits.signedCode(0));
        numbers[at + 2 + axis] = velocity;
        numbers[at + axis] += whole((earlier + velocity) * stepsPerSum);
      }
    }
    if (end < this.header.bodyCount) return undefined;
    if (this.routeRuns.length !== part.routeRuns) throw new ProtocolError("a snapshot lacks some of its routes");
    this.baseline = undefined; // Or each snapshot would keep all before it alive.
    return this.unround(run.clockSpeed ?? 1);
  }

  /** A copy in the order of a later structure's bodies, with zeros for the new ones. */
  private numbersFor(later: Structure): Float64Array {
    if (later === this.structure) return this.numbers.slice();
    const numbers = new Float64Array(4 * later.bodies.length);
    later.bodies.forEach(({ id }, index) => {
      const from = this.structure.indexOf(id);
      if (from >= 0) numbers.set(this.numbers.subarray(4 * from, 4 * from + 4), 4 * index);
    });
    return numbers;
  }

  private unround(clockSpeed: number): World {
    const { numbers, step, structure, tick } = this;
    const motions = new Float64Array(numbers.length);
    for (let i = 0; i < numbers.length; i++) motions[i] = numbers[i] * (i & 2 ? stepsPerSpeed * step : step);
    const epoch = Number(this.header.epoch);
    return {
      epoch,
      tick,
      time: tick / structure.tickRate,
      clockSpeed,
      accuracy: step / Math.SQRT2,
      structure,
      motions,
      ...routesIn(this.routeRuns),
    };
  }
}
