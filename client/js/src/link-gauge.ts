// As in the C++ SDK's LinkGauge, which says why. Times are in seconds.
const smoothing = 0.1;
const presumedJitter = 0.2;
const margin = 0.001;
const harmless = 0.006;
const hiccupDelay = 0.15;
const rememberedSnapshots = 256;
const forgivenHiccups = 2;
const jittersSpare = 6;
const mostIntervals = 2.5;
const mostJitters = 2.5;

/** Measures how a link delivers snapshots, and says how far behind them to draw. */
export class LinkGauge {
  private pace: number;
  private lastGap: number;
  private jitter: number;
  private count = 0;
  private readonly hiccups: { number: number; seconds: number }[] = [];

  /** `interval` is the world time between snapshots: what the server promises, and then what is measured. */
  constructor(public interval: number) {
    this.pace = this.lastGap = interval;
    this.jitter = presumedJitter * interval;
  }

  /** A snapshot came `gap` after the one before and was awaited for `waited`, both in world time. */
  note(gap: number, waited: number, speed: number): void {
    this.noteGap(gap);
    this.jitter += smoothing * (Math.abs(waited - gap) - this.jitter);
    const late = (Math.max(gap, waited) - this.pace) / speed;
    if (late > harmless) this.hiccups.push({ number: this.count, seconds: late });
  }

  /** For a snapshot whose wait says nothing of the link. */
  noteGap(gap: number): void {
    this.interval += smoothing * (Math.min(gap, 3 * this.interval) - this.interval);
    this.pace = Math.max(this.interval, Math.min(gap, this.lastGap));
    this.lastGap = gap;
    this.count++;
    if (this.hiccups[0]?.number + rememberedSnapshots <= this.count) this.hiccups.shift();
  }

  /** In world time, for a world that runs at `speed`. */
  delay(speed: number): number {
    const usualHiccup = this.hiccups.map(({ seconds }) => seconds).sort((a, b) => b - a)[forgivenHiccups] ?? 0;
    const spare = Math.max(usualHiccup * speed, jittersSpare * this.jitter - 2 * harmless * speed);
    const { interval, jitter } = this;
    const most = Math.max(mostIntervals * interval, 2 * interval + mostJitters * jitter, hiccupDelay * speed);
    return Math.min(this.pace + spare + margin * speed, most);
  }
}
