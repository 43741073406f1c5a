import { clamp, type Vec } from "tautline/vec";
import { zoomOf } from "../view/wheel";
import type { Chart } from "./chart";
import { zoomStep, type Mark, type PlotView } from "./plot-view";

// In CSS pixels.
const mouseReach = 12;
const fingerReach = 24;
const minDrag = 8;

export const chartKeys =
  "Left and right arrows go to the next peak, trough or zero, or with Shift to the next reading. Enter marks it. " +
  "Plus and minus zoom, Page Up and Page Down pan, and Delete clears the marks.";

const pointOf = ({ clientX, clientY }: MouseEvent): Vec => ({ x: clientX, y: clientY });
const reachOf = ({ pointerType }: PointerEvent): number => (pointerType === "touch" ? fingerReach : mouseReach);

/** A tap marks, a drag pans or moves a mark, and two fingers pinch. */
function listenToPointers(chart: Chart, view: PlotView): void {
  const { node } = chart;
  const pressed = new Map<number, number>(); // The x of each.
  let press: { x: number; mark: number; isDrag: boolean } | undefined;
  node.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    node.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event.clientX);
    const gaps = view.marks.map(({ time }) => Math.abs(time - chart.timeAt(event.clientX)) / chart.secondsPerPixel);
    const mark = gaps.findIndex((gap) => gap === Math.min(...gaps, reachOf(event) / 2));
    press = pressed.size === 1 ? { x: event.clientX, mark, isDrag: false } : undefined;
    // A finger may only be scrolling the panel.
    if (event.pointerType !== "touch") view.hold();
  });
  node.addEventListener("pointermove", (event) => {
    const [x, before] = [event.clientX, pressed.get(event.pointerId)];
    if (before === undefined) return view.point(chart.markAt(pointOf(event), reachOf(event)));
    if (press && !(press.isDrag ||= Math.abs(x - press.x) >= minDrag)) return;
    pressed.set(event.pointerId, x);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other !== undefined) {
      const spread = (end: number): number => Math.max(Math.abs(end - other), fingerReach);
      view.zoom(spread(x) / spread(before), chart.timeAt(other));
    } else if (press && press.mark >= 0) {
      view.mark(chart.markAt(pointOf(event), reachOf(event)), press.mark);
    } else if (press) {
      view.pan((before - x) * chart.secondsPerPixel);
    }
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    node.addEventListener(type, (event) => {
      pressed.delete(event.pointerId);
      if (type === "pointerup" && press && !press.isDrag) view.mark(chart.markAt(pointOf(event), reachOf(event)));
      press = undefined;
    });
  }
  node.addEventListener("pointerleave", () => view.point(undefined));
  node.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !view.isHeld) return; // It scrolls the panel.
      event.preventDefault();
      view.zoom(zoomOf(event), chart.timeAt(event.clientX));
    },
    { passive: false },
  );
}

/** Moves the cursor to the next landmark or reading, and pans to keep it in view. */
function stepCursor(chart: Chart, view: PlotView, way: 1 | -1, byReading: boolean): void {
  view.hold();
  const [from, to] = view.range;
  const start = (view.cursor ?? view.marks[view.marks.length - 1])?.time ?? (way > 0 ? from : to);
  const nextOf = (stops: Mark[]): Mark | undefined =>
    stops.filter(({ time }) => (time - start) * way > 1e-6).sort((a, b) => (a.time - b.time) * way)[0];
  const margin = (to - from) / 4;
  const next = (byReading ? undefined : nextOf(chart.landmarks)) ?? nextOf(chart.readings);
  if (!next) return view.pan(way * margin);
  view.point({ time: next.time, kind: next.kind });
  const beyond = next.time - clamp(next.time, way < 0 ? from + margin : from, way > 0 ? to - margin : to);
  if (beyond !== 0) view.pan(beyond);
}

function listenToKeys(chart: Chart, view: PlotView): void {
  const page = (way: number): void => view.pan((way * (view.range[1] - view.range[0])) / 2);
  const actions: Record<string, ((event: KeyboardEvent) => void) | undefined> = {
    ArrowLeft: ({ shiftKey }) => stepCursor(chart, view, -1, shiftKey),
    ArrowRight: ({ shiftKey }) => stepCursor(chart, view, 1, shiftKey),
    Enter: () => (view.cursor ? view.mark(view.cursor) : view.hold()),
    "+": () => view.zoom(zoomStep),
    "=": () => view.zoom(zoomStep),
    "-": () => view.zoom(1 / zoomStep),
    PageUp: () => page(-1),
    PageDown: () => page(1),
    Delete: () => view.clearMarks(),
    Backspace: () => view.clearMarks(),
  };
  chart.node.addEventListener("keydown", (event) => {
    const act = actions[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation(); // The same keys move the world's view, and erase.
    act(event);
  });
  chart.node.addEventListener("blur", () => view.point(undefined));
}

export function listenToChart(chart: Chart, view: PlotView): void {
  listenToPointers(chart, view);
  listenToKeys(chart, view);
}
