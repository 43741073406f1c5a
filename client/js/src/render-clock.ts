import { clamp } from "./vec.js";
import { horizonOf } from "./timeline.js";
import type { World } from "./world.js";

// As in the C++ SDK's RenderClock, which says why. Times are in seconds.
const snapshotsBehind = 2.5;
const minDelay = 0.05;
const smoothing = 0.1;
const jittersBehind = 2.5;
const stall = 0.5;
const recovery = 0.3;
const settlingTime = 0.5;
const maxSlew = 0.25;
const maxGlidingError = 0.5;
const sharpSlowing = 0.5;

/** The world time to draw. It trails the snapshots evenly, and goes back only to take back a wrong guess. */
export class RenderClock {
  private jitter = 0;
  private recoveringUntil = -Infinity;
  private stalled = false;
  private newest: number;
  private timeAtAnchor: number;
  private speed: number;
  private rate: number;
  private limit: number;

  constructor(
    first: World,
    private interval: number,
    private anchor: number,
  ) {
    this.newest = first.time;
    this.timeAtAnchor = this.target(first);
    this.speed = this.rate = first.clockSpeed;
    this.limit = horizonOf(first);
  }

  timeAt(now: number): number {
    return Math.min(this.timeAtAnchor + this.rate * (now - this.anchor), this.limit);
  }

  /** Takes each later snapshot of the same epoch as it arrives. */
  observe(snapshot: World, now: number): void {
    this.timeAtAnchor = this.timeAt(now);
    this.measureLink(snapshot, now);
    this.anchor = now;
    this.newest = Math.max(this.newest, snapshot.time);
    this.limit = horizonOf(snapshot);
    if (snapshot.clockSpeed <= sharpSlowing * this.speed) this.timeAtAnchor = Math.min(this.timeAtAnchor, this.newest);
    this.speed = snapshot.clockSpeed;

    const target = this.target(snapshot);
    const glidingError = now < this.recoveringUntil ? 0 : Math.max(maxGlidingError, this.interval);
    if (target - this.timeAtAnchor > glidingError) this.timeAtAnchor = target;
    if (snapshot.clockSpeed === 0) {
      this.rate = 1;
      return;
    }
    const slew = maxSlew * snapshot.clockSpeed;
    const correction = (target - this.timeAtAnchor) / Math.max(settlingTime, 4 * this.interval);
    this.rate = snapshot.clockSpeed + clamp(correction, -slew, slew);
  }

  private target({ time, clockSpeed }: World): number {
    if (clockSpeed === 0) return time;
    const delay = Math.max(snapshotsBehind * this.interval, 2 * this.interval + jittersBehind * this.jitter);
    return time - Math.max(delay, minDelay * clockSpeed);
  }

  private measureLink(snapshot: World, now: number): void {
    const waited = (now - this.anchor) * snapshot.clockSpeed;
    const gap = snapshot.time - this.newest;
    const stalled = waited > stall * snapshot.clockSpeed + 2 * this.interval;
    const isNewPace = stalled && this.stalled;
    this.stalled = stalled;
    if (stalled) this.recoveringUntil = now + recovery;
    if (gap <= 0 || (now < this.recoveringUntil && !isNewPace)) return;
    this.interval += smoothing * (Math.min(gap, 3 * this.interval) - this.interval);
    if (!stalled) this.jitter += smoothing * (Math.abs(waited - gap) - this.jitter);
  }
}
