import { clamp } from "tautline/vec";
import { box, dot, element, fill, iconButton, note, setPressed, setText, whenChanged } from "../ui/dom";
import type { Palette } from "../view/palette";
import { Chart } from "./chart";
import { chartKeys, listenToChart } from "./chart-input";
import { curveOf, isFlat, valueAt, type Curve } from "./curve";
import type { PlotView } from "./plot-view";
import { linesOf, quantities, type Line, type Quantity, type QuantityName } from "./quantities";
import type { Subject } from "./recording";

// These stand out from both themes' grounds.
const colors = ["#e5604d", "#3e8bf0", "#2fa36b", "#b36ae2", "#d18a12", "#1aa3b8", "#e0589f", "#8a8f3a", "#8a7f78"];

const prompts: Record<Quantity["of"], string> = {
  body: "Select a ball to plot it.",
  tie: "Select a string, a rod or a spring to plot its tension.",
  world: "There are no readings yet.",
};

/** For four digits of how far the lines move, so that a small motion far from zero can be read; eight in all at most. */
function decimalsFor(curves: Curve[]): number {
  let [motion, size] = [0, 0];
  for (const values of curves.map((curve) => curve.flat().map(({ value }) => value))) {
    if (values.length === 0) continue;
    const [least, most] = [Math.min(...values), Math.max(...values)];
    [motion, size] = [Math.max(motion, most - least), Math.max(size, -least, most)];
  }
  const scale = isFlat(motion, size) ? Math.max(size, 1) : Math.max(motion, size / 1e4);
  return clamp(3 - Math.floor(Math.log10(scale)), 0, 6);
}

function figure(value: number, decimals: number): string {
  const text = Math.abs(value) >= 1e7 ? value.toExponential(3) : value.toFixed(decimals);
  return Number(text) === 0 ? text.replace("-", "") : text.replace("-", "−");
}

/** One quantity against time: its chooser, its chart, and a table of the values that are pointed at. */
export class Plot {
  readonly node: HTMLElement;

  /** Whether the user has picked the quantity. */
  isChosen = false;
  private readonly chart: Chart;
  private readonly chooser = element(
    "select",
    { ariaLabel: "Quantity" },
    ...Object.entries(quantities).map(([value, { name, unit }]) => element("option", { value }, `${name} (${unit})`)),
  );
  private readonly prompt = note("");
  private readonly table = element("table", { className: "values" });
  private readonly hiddenLines = new Set<string>();
  private readonly renderTable = whenChanged();

  constructor(
    quantity: QuantityName,
    private readonly view: PlotView,
    remove: () => void,
  ) {
    this.quantity = quantity;
    this.chooser.onchange = () => {
      this.isChosen = true;
      this.hiddenLines.clear();
      view.changed.emit();
    };
    this.chart = new Chart(view);
    listenToChart(this.chart, view);
    const discard = (): void => {
      this.chart.destroy();
      remove();
    };
    const close = iconButton("close", "Remove this plot", discard, undefined, "Remove");
    this.node = box("plot", box("line", this.chooser, close), this.prompt, this.chart.node, this.table);
  }

  get quantity(): QuantityName {
    return this.chooser.value as QuantityName;
  }

  set quantity(name: QuantityName) {
    this.chooser.value = name;
  }

  /** `isAwaited` tells whether a part of some kind is followed, even if it has no readings. */
  show(subjects: readonly Subject[], isAwaited: (kind: string) => boolean, palette: Palette): void {
    const quantity: Quantity = quantities[this.quantity];
    const lines = linesOf(quantity, subjects).map((line, index) => ({ ...line, color: colors[index % colors.length] }));
    this.chart.node.hidden = this.table.hidden = lines.length === 0;
    this.prompt.hidden = lines.length > 0;
    setText(this.prompt, prompts[isAwaited(quantity.of) ? "world" : quantity.of]);
    if (lines.length === 0) return;
    const { rows, range } = this.view;
    const traces = lines.map((line) => ({
      color: line.color,
      curve: this.hiddenLines.has(line.key + line.column) ? [] : curveOf(rows, line, ...range),
    }));
    this.chart.node.setAttribute("aria-label", `${quantity.name} against time. ${chartKeys}`);
    this.chart.show(traces, palette);
    this.showValues(lines, decimalsFor(traces.map(({ curve }) => curve)));
  }

  private showValues(lines: (Line & { color: string })[], decimals: number): void {
    const { readAt, now = Infinity, rows, marks } = this.view;
    const latest = Math.min(now, rows[rows.length - 1]?.time ?? 0);
    const times = readAt.length > 0 ? readAt.map(({ time }) => time) : [latest];
    const headings = times.length === 2 ? ["A", "B", "B − A"] : [marks.length > 0 ? "A" : ""];
    const { unit } = quantities[this.quantity];
    const ending = headings.length > 1 ? "" : unit === "°" ? unit : ` ${unit}`; // Three columns leave no room for it.
    this.renderTable([lines.map(({ key, column, label }) => [key, column, label]), headings, unit], () => {
      const head = element(
        "tr",
        {},
        ...[`in ${unit === "°" ? "degrees" : unit}`, ...headings].map((text) => element("th", { scope: "col" }, text)),
      );
      head.hidden = headings.length === 1;
      const cells = (): HTMLElement[] => headings.map(() => element("td"));
      fill(this.table, head, ...lines.map((line) => element("tr", {}, this.switchFor(line), ...cells())));
    });
    lines.forEach((line, index) => {
      const [a, b] = times.map((time) => valueAt(curveOf(rows, line, time, time), time));
      const values = [a, b, a === undefined || b === undefined ? undefined : b - a];
      const [name, ...cells] = this.table.rows[index + 1].cells;
      setPressed(name.children[0], !this.hiddenLines.has(line.key + line.column));
      cells.forEach((cell, i) => setText(cell, values[i] === undefined ? "–" : figure(values[i], decimals) + ending));
    });
  }

  private switchFor({ key, column, label, color }: Line & { color: string }): HTMLElement {
    const onclick = (): void => {
      if (!this.hiddenLines.delete(key + column)) this.hiddenLines.add(key + column);
      this.view.changed.emit();
    };
    const title = "Show or hide this line";
    const control = element("button", { type: "button", title, onclick }, dot(color), element("bdi", {}, label));
    return element("th", { scope: "row" }, control);
  }
}
