import { distance, type Vec } from "tautline/vec";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { element, whenChanged } from "../ui/dom";
import type { Palette } from "../view/palette";
import { isFlat, landmarksOf, valueAt, type Curve, type Point } from "./curve";
import type { Mark, PlotView } from "./plot-view";

const font = "11px system-ui, sans-serif";
const digitWidth = 6.5; // px
const expandGaps = 2; // uPlot's JoinNullMode, which is declared but not exported.

export interface Trace {
  readonly curve: Curve;
  readonly color: string;
}

function fitValues(_: uPlot, least: number | null, most: number | null): [number, number] {
  if (least === null || most === null) return [-1, 1];
  const size = Math.max(Math.abs(least), Math.abs(most));
  const margin = !isFlat(most - least, size) ? (most - least) / 8 : isFlat(size, 0) ? 1 : size / 10;
  return [least - margin, most + margin];
}

/** With as many digits as tell one mark from the next. */
function axisLabels(marks: number[], step: number): string[] {
  const decimals = (String(Number(step.toFixed(12))).split(".")[1] ?? "").length || (step < 1e-6 ? 9 : 0);
  return marks.map((mark) => (step >= 1e5 ? mark.toExponential(1) : (mark + 0).toFixed(decimals)).replace("-", "−"));
}

/** A null after each stretch makes the gap. */
function tableOf(curve: Curve): uPlot.AlignedData {
  const points = curve.flatMap((stretch) => [
    ...stretch,
    { time: stretch[stretch.length - 1].time + 1e-7, value: null },
  ]);
  return [points.map(({ time }) => time), points.map(({ value }) => value)];
}

/** Draws curves against time, with the view's marks and cursor. */
export class Chart {
  readonly node = element("div", { className: "chart", tabIndex: 0, role: "application" });
  private plot?: uPlot;
  private traces: readonly Trace[] = [];
  private readonly rebuild = whenChanged();

  constructor(private readonly view: PlotView) {}

  /** The peaks, troughs and crossings of the curves as they were last shown. */
  get landmarks(): (Mark & Point)[] {
    return this.traces.flatMap(({ curve }) => landmarksOf(curve));
  }

  get readings(): Point[] {
    return this.traces.flatMap(({ curve }) => curve.flat());
  }

  get secondsPerPixel(): number {
    const [from, to] = this.view.range;
    return (to - from) / (this.plot?.over.clientWidth || 1);
  }

  /** `x` is in the window. */
  timeAt(x: number): number {
    return this.view.range[0] + (x - (this.plot?.over.getBoundingClientRect().left ?? 0)) * this.secondsPerPixel;
  }

  /** The landmark within `reach` (px) of a point of the window, or else the reading at the nearest time. */
  markAt(point: Vec, reach: number): Mark {
    const { plot, secondsPerPixel } = this;
    const time = this.timeAt(point.x);
    if (!plot) return { time };
    const at = { x: time / secondsPerPixel, y: point.y - plot.over.getBoundingClientRect().top };
    const nearest = <Item>(items: Item[], gapTo: (item: Item) => number): Item | undefined =>
      items.filter((item) => gapTo(item) <= reach).sort((a, b) => gapTo(a) - gapTo(b))[0];
    const gapInTime = (other: Point): number => Math.abs(other.time - time) / secondsPerPixel;
    const gap = (other: Point): number =>
      distance(at, { x: other.time / secondsPerPixel, y: plot.valToPos(other.value, "y") });
    return nearest(this.landmarks, gap) ?? { time: nearest(this.readings, gapInTime)?.time ?? time };
  }

  show(traces: readonly Trace[], palette: Palette): void {
    this.traces = traces;
    const tables: uPlot.AlignedData[] = [[this.view.range], ...traces.map(({ curve }) => tableOf(curve))];
    const data = uPlot.join(
      tables,
      tables.map(() => [expandGaps, expandGaps]),
    );
    const size = { width: this.node.clientWidth, height: this.node.clientHeight };
    this.rebuild([traces.map(({ color }) => color), size, palette], () => {
      this.plot?.destroy();
      this.plot = new uPlot({ ...size, ...this.options(palette) }, data, this.node);
    });
    this.plot?.setData(data);
  }

  destroy(): void {
    this.plot?.destroy();
  }

  private options(palette: Palette): Omit<uPlot.Options, "width" | "height"> {
    const axis = { stroke: palette.quiet, font, grid: { stroke: palette.axis, width: 1 }, ticks: { show: false } };
    return {
      padding: [16, 12, 0, 0],
      cursor: { show: false },
      legend: { show: false },
      scales: { x: { time: false, range: () => this.view.range }, y: { range: fitValues } },
      axes: [
        { ...axis, size: 22, values: (_, marks, _axis, _space, step) => axisLabels(marks, step).map((t) => `${t} s`) },
        {
          ...axis,
          space: 24,
          size: (_, labels) => 10 + digitWidth * Math.max(5, ...(labels ?? []).map((label) => label.length)),
          values: (_, marks, _axis, _space, step) => axisLabels(marks, step),
        },
      ],
      series: [
        {},
        ...this.traces.map(({ color }) => ({ stroke: color, width: 2, pxAlign: 0, points: { show: false } })),
      ],
      hooks: { draw: [(plot) => this.annotate(plot, palette)] },
    };
  }

  private annotate(plot: uPlot, palette: Palette): void {
    const { ctx: context } = plot;
    const { marks, readAt, cursor, now, run, range } = this.view;
    const isInView = (time: number): boolean => time >= range[0] && time <= range[1];
    const [left, top, height] = [plot.bbox.left, plot.bbox.top, plot.bbox.height].map((size) => size / uPlot.pxRatio);
    const dot = ({ time, value }: Point, radius: number, color: string): void => {
      context.beginPath();
      context.arc(plot.valToPos(time, "x"), plot.valToPos(value, "y"), radius, 0, 2 * Math.PI);
      context.fillStyle = color;
      if (isInView(time)) context.fill();
    };
    const rule = (time: number, label: string, color: string): void => {
      if (!isInView(time)) return;
      context.fillStyle = color;
      context.fillRect(plot.valToPos(time, "x") - 0.5, -2, 1, height + 2);
      context.fillText(label, plot.valToPos(time, "x"), -4);
    };
    context.save();
    context.scale(uPlot.pxRatio, uPlot.pxRatio);
    context.translate(left, top);
    Object.assign(context, { font: `600 ${font}`, textAlign: "center", textBaseline: "alphabetic" });
    // A reading with a gap on both sides makes no line.
    for (const { curve, color } of this.traces) for (const [only, next] of curve) if (!next) dot(only, 2, color);
    if (now !== undefined && now < (run.last?.time ?? 0)) rule(now, "now", palette.accent);
    if (cursor) rule(cursor.time, "", palette.quiet);
    readAt.slice(0, marks.length).forEach(({ time }, index) => rule(time, "AB"[index], palette.ink));
    for (const { time } of cursor ? [...marks, cursor] : marks) {
      for (const { curve, color } of this.traces) {
        const value = valueAt(curve, time);
        if (value !== undefined) dot({ time, value }, 4, color);
      }
    }
    context.restore();
  }
}
