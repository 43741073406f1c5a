import { Signal } from "tautline/signal";
import { clamp } from "tautline/vec";
import type { Landmark } from "./curve";
import type { Recording, Row, Run } from "./recording";

// In seconds of world time.
const firstSpan = 8;
const minSpan = 0.2;
const maxSpan = 600;

export const zoomStep = 1.6;

/** An instant that is pointed at, and what a line does there. */
export interface Mark {
  readonly time: number;
  readonly kind?: Landmark["kind"];
}

/** The stretch of time that all the plots show, and the instants that are marked in it. */
export class PlotView {
  readonly changed = new Signal();

  /** Up to two. */
  marks: Mark[] = [];
  cursor?: Mark;
  private span = firstSpan;
  private held?: { run: Run; end: number; rows: readonly Row[] };

  constructor(private readonly recording: Recording) {}

  get isHeld(): boolean {
    return this.held !== undefined;
  }

  get run(): Run {
    return this.held?.run ?? this.recording.current;
  }

  /** A held plot gets no new ones, until it is panned. */
  get rows(): readonly Row[] {
    return this.held?.rows ?? this.run.rows;
  }

  /** The world's own time, if it is in this run. */
  get now(): number | undefined {
    return this.run === this.recording.current ? this.recording.now?.time : undefined;
  }

  get range(): [from: number, to: number] {
    const end = this.held?.end ?? this.endFor(this.run, this.now);
    return [end - this.span, end];
  }

  /** The instants whose values are listed: the marks in order of time, and the cursor in place of a missing one. */
  get readAt(): Mark[] {
    const marks = [...this.marks].sort((a, b) => a.time - b.time);
    return [...marks, ...(this.cursor ? [this.cursor] : [])].slice(0, 2);
  }

  hold(): void {
    this.held ??= { run: this.run, end: this.range[1], rows: [...this.run.rows] };
    this.changed.emit();
  }

  /** Shows that run from its end, or follows the world again. */
  release(run = this.recording.current): void {
    this.held = run === this.recording.current ? undefined : { run, end: this.endFor(run), rows: run.rows };
    this.cursor = undefined;
    this.clearMarks();
  }

  /** Above 1 is closer. A plot that is held keeps the time `about` in its place. */
  zoom(factor: number, about?: number): void {
    const [from, to] = this.range;
    const span = clamp(this.span / factor, minSpan, maxSpan);
    const marked = [this.cursor, ...this.marks].find((mark) => mark && mark.time >= from && mark.time <= to);
    const fixed = about ?? marked?.time ?? (from + Math.min(to, this.run.last?.time ?? to)) / 2;
    if (this.held) this.held.end = fixed + ((to - fixed) * span) / this.span;
    this.span = span;
    this.changed.emit();
  }

  pan(seconds: number): void {
    const { run, span } = this;
    const [first, last] = [run.rows[0]?.time ?? 0, run.last?.time ?? 0];
    const end = this.range[1];
    const [earliest, latest] = [Math.min(end, first + span / 2), Math.max(end, last + span / 2)];
    this.held = { run, end: clamp(end + seconds, earliest, latest), rows: [...run.rows] };
    this.changed.emit();
  }

  point(cursor: Mark | undefined): void {
    this.cursor = cursor;
    this.changed.emit();
  }

  /** Moves the mark with that index. Without one it adds a mark, or moves the nearer of two. */
  mark(mark: Mark, index?: number): void {
    const [a, b] = this.marks.map(({ time }) => Math.abs(time - mark.time));
    this.marks[index ?? (this.marks.length < 2 ? this.marks.length : Number(b < a))] = mark;
    this.cursor = undefined;
    this.hold();
  }

  clearMarks(): void {
    this.marks = [];
    this.changed.emit();
  }

  /** In a rewound world the present is kept in the middle. */
  private endFor({ rows, last }: Run, now = Infinity): number {
    return Math.max(Math.min(last?.time ?? 0, now + this.span / 2), (rows[0]?.time ?? 0) + this.span);
  }
}
