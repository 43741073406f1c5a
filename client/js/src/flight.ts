import { handAcceleration } from "./hand.js";
import type { Body, Structure } from "./structure.js";
import { gapAt, gapToBystander, type Surroundings } from "./surroundings.js";
import { add, between, clamp, dot, length, noLongerThan, scale, sub, unit, zero, type Vec } from "./vec.js";
import type { Motion } from "./world.js";

// As in the C++ SDK's Flight, which says why.
const maxSteps = 1024;

/** What a person does to a body. `vector` is a push's impulse (N s), or a grab's target (m). */
export interface Act {
  readonly kind: "push" | "grab" | "letGo";
  readonly vector: Vec;
  readonly time: number;
}

/** One body among things that stay where they are. `maxForce` (N) is a hand's, and 0 for no cap. */
export interface Flight {
  readonly structure: Structure;
  readonly body: Body;
  readonly around: Surroundings;
  readonly maxForce: number;
}

/** m/s² with which it falls. */
export const weightOf = ({ gravity }: Structure, { force, mass }: Body): Vec => add(gravity, scale(force, 1 / mass));

class Flyer {
  private position: Vec;
  private velocity: Vec;
  private time = 0;
  private hand?: Vec;
  private isWaiting = false;
  private meetingVelocity?: Vec;
  private stepsLeft = maxSteps;

  constructor(
    private readonly flight: Flight,
    start: Motion,
    private readonly ahead: number,
  ) {
    this.position = flight.around.step(start.position, start.position) ?? start.position;
    this.velocity = start.velocity;
  }

  get state(): Motion {
    return { position: this.position, velocity: (this.isWaiting && this.meetingVelocity) || this.velocity };
  }

  act({ kind, vector }: Act): void {
    if (this.isWaiting) this.velocity = zero;
    this.isWaiting = false;
    if (kind === "push") this.velocity = add(this.velocity, scale(vector, 1 / this.flight.body.mass));
    else this.hand = kind === "grab" ? vector : undefined;
  }

  flyUntil(end: number): void {
    for (; this.time < end && !this.isWaiting && this.stepsLeft > 0; this.stepsLeft--) this.takeStep(end);
    this.time = Math.max(this.time, end);
  }

  private acceleration(): Vec {
    const { structure, body, around, maxForce } = this.flight;
    const { position, velocity, hand } = this;
    let sum = weightOf(structure, body);
    if (hand)
      sum = add(sum, handAcceleration(sub(hand, position), velocity, sum, maxForce / body.mass, structure.tickRate));
    for (const tug of around.tugs) {
      const way = sub(tug.position, position);
      if (length(way) === 0) continue;
      const pull =
        tug.stiffness * (length(way) - tug.length) + tug.damping * dot(sub(tug.velocity, velocity), unit(way));
      sum = add(sum, scale(unit(way), pull));
    }
    return sum;
  }

  private stride(): number {
    let room = this.flight.around.roomAt(this.position);
    for (const other of this.flight.around.bystanders)
      room = Math.min(room, Math.max(gapToBystander(other, this.position, this.ahead + this.time), 0) + other.distance);
    return room / 2;
  }

  private takeStep(end: number): void {
    const { structure, body, around } = this.flight;
    const pull = this.acceleration();
    let span = Math.min(end - this.time, 1 / structure.tickRate);
    const speed = length(this.velocity) + length(pull) * span;
    if (speed > 0) span = Math.min(span, this.stride() / speed);

    let velocity = scale(add(this.velocity, scale(pull, span)), Math.exp(-body.drag * span));
    velocity = sub(velocity, noLongerThan(velocity, body.deceleration * span));
    const aim = add(this.position, scale(add(this.velocity, velocity), span / 2));
    const reached = around.step(this.position, aim);
    const share = reached ? this.clearShare(reached, span) : 0;
    if (!reached) {
      this.velocity = zero;
    } else if (share < 1) {
      this.position = around.slide(this.position, between(this.position, reached, share));
      this.meetingVelocity ??= this.velocity;
      this.isWaiting = true;
    } else {
      [this.position, this.velocity] = [reached, this.rebound(velocity, aim)];
    }
    this.time = span < end - this.time ? this.time + span : end;
  }

  /** How much of a step it makes before it meets a bystander. */
  private clearShare(to: Vec, span: number): number {
    let share = 1;
    for (const other of this.flight.around.bystanders) {
      const after = gapToBystander(other, to, this.ahead + this.time + span);
      if (after >= 0) continue;
      const before = Math.max(gapToBystander(other, this.position, this.ahead + this.time), 0);
      share = Math.min(share, before / (before - after));
    }
    return share;
  }

  /** The velocity that is left once the barriers that `aim` breaks have acted. */
  private rebound(velocity: Vec, aim: Vec): Vec {
    for (const barrier of this.flight.around.barriers) {
      const { size, normal } = gapAt(barrier, aim);
      const approach = dot(sub(barrier.velocity, velocity), normal);
      if (size >= 0 || approach <= 0) continue;
      const arrival = clamp(dot(sub(barrier.velocity, this.velocity), normal), 0, approach);
      const kick = approach + barrier.restitution * arrival;
      const sliding = add(sub(velocity, barrier.velocity), scale(normal, approach));
      velocity = add(velocity, sub(scale(normal, kick), noLongerThan(sliding, barrier.friction * kick)));
    }
    return velocity;
  }
}

/**
 * Where `start` gets in `duration` (s). The acts are in order, with times from the start, which is `ahead` (s) of the
 * surroundings. It bounces off barriers, and waits where it meets a bystander.
 */
export function fly(flight: Flight, start: Motion, acts: readonly Act[], duration: number, ahead: number): Motion {
  const flyer = new Flyer(flight, start, ahead);
  for (const act of acts) {
    flyer.flyUntil(Math.min(act.time, duration));
    flyer.act(act);
  }
  flyer.flyUntil(duration);
  return flyer.state;
}
