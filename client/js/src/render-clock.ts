import { clamp } from "./vec.js";
import { LinkGauge } from "./link-gauge.js";
import { horizonOf } from "./timeline.js";
import type { World } from "./world.js";

// As in the C++ SDK's RenderClock, which says why. Times are in seconds.
const stall = 0.5;
const recovery = 0.3;
const settlingTime = 0.5;
const drySpell = 0.006;
const maxSlew = 0.25;
const maxGlidingError = 0.5;
const sharpSlowing = 0.5;

/** The world time to draw. It trails the snapshots evenly, and goes back only to take back a wrong guess. */
export class RenderClock {
  private readonly link: LinkGauge;
  private recoveringUntil = -Infinity;
  private stalled = false;
  private newest: number;
  private timeAtAnchor: number;
  private speed: number;
  private rate: number;
  private limit: number;

  constructor(
    first: World,
    interval: number,
    private anchor: number,
  ) {
    this.link = new LinkGauge(interval);
    this.newest = first.time;
    this.timeAtAnchor = this.target(first);
    this.speed = this.rate = first.clockSpeed;
    this.limit = horizonOf(first);
  }

  /** World time between snapshots. */
  get interval(): number {
    return this.link.interval;
  }

  timeAt(now: number): number {
    return Math.min(this.timeAtAnchor + this.rate * (now - this.anchor), this.limit);
  }

  /** Takes each later snapshot of the same epoch as it arrives. */
  observe(snapshot: World, now: number): void {
    this.timeAtAnchor = this.timeAt(now);
    const ranDry = this.timeAtAnchor > this.newest + drySpell * this.speed;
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
    const error = target - this.timeAtAnchor;
    const correction = error / Math.max(ranDry && error < 0 ? 0 : settlingTime, 4 * this.interval);
    this.rate = snapshot.clockSpeed + clamp(correction, -slew, slew);
  }

  private target({ time, clockSpeed }: World): number {
    return clockSpeed === 0 ? time : time - this.link.delay(clockSpeed);
  }

  private measureLink(snapshot: World, now: number): void {
    const waited = (now - this.anchor) * snapshot.clockSpeed;
    const gap = snapshot.time - this.newest;
    const stalled = waited > stall * snapshot.clockSpeed + 2 * this.interval;
    const isNewPace = stalled && this.stalled;
    this.stalled = stalled;
    if (stalled) this.recoveringUntil = now + recovery;
    if (gap <= 0 || (now < this.recoveringUntil && !isNewPace)) return;
    const speeds = [this.speed, snapshot.clockSpeed];
    if (stalled || Math.min(...speeds) <= sharpSlowing * Math.max(...speeds)) this.link.noteGap(gap);
    else this.link.note(gap, waited, snapshot.clockSpeed);
  }
}
