import type { PartId } from "tautline/structure";
import { csvOf } from "../measure/csv";
import { makePartList } from "../measure/part-list";
import { Plot } from "../measure/plot";
import { PlotView, zoomStep, type Mark } from "../measure/plot-view";
import { quantities, quantityFor, subjectOf, type QuantityName } from "../measure/quantities";
import { plottedOf, Recorder } from "../measure/recorder";
import type { Subject } from "../measure/recording";
import { worldKey } from "../measure/samples";
import { keyOf } from "../parts";
import { box, button, download, element, fill, iconButton, setText, whenChanged } from "../ui/dom";
import type { Page, Panel } from "../ui/page";

const maxPlots = 4;

const seconds = (time: number): string => `${time.toFixed(3).replace("-", "−")} s`;

/** What the marks and the cursor say of time. */
function describe({ readAt, marks, cursor }: PlotView): [main: string, detail: string] {
  const at = ({ time, kind }: Mark): string => seconds(time) + (kind ? ` (${kind})` : "");
  const [a, b] = readAt;
  if (!a) return ["", "Press two points of a plot to measure between them."];
  if (!b) return marks.length > 0 ? [`A ${at(a)}`, "Now press a second point."] : [at(a), "Press to mark it."];
  const third = marks.length === 2 && cursor ? `, cursor ${at(cursor)}` : "";
  return [`B − A = ${seconds(b.time - a.time)}`, `A ${at(a)}, B ${at(b)}${third}`];
}

/** The buttons that hold, zoom and enlarge the plots, and what the marks read. */
function makeControls(view: PlotView): { node: HTMLElement; update(): void } {
  const hold = button("Hold", () => (view.isHeld ? view.release() : view.hold()));
  const enlarge = button("Enlarge", () => {
    setText(enlarge, document.body.classList.toggle("large-plots") ? "Shrink" : "Enlarge");
    view.changed.emit();
  });
  const clear = button("Clear", () => view.clearMarks(), "quiet");
  const [main, detail] = [element("strong"), element("small")];
  const node = box(
    "plot-controls",
    box(
      "line",
      hold,
      iconButton("minus", "Longer", () => view.zoom(1 / zoomStep)),
      iconButton("plus", "Shorter", () => view.zoom(zoomStep)),
      enlarge,
    ),
    box("line", element("output", { className: "grow", ariaLabel: "Marks" }, main, detail), clear),
  );
  const update = (): void => {
    setText(hold, view.isHeld ? "Go live" : "Hold");
    hold.classList.toggle("primary", view.isHeld);
    clear.hidden = view.marks.length === 0;
    describe(view).forEach((text, index) => setText([main, detail][index], text));
  };
  return { node, update };
}

export function makePlotsPanel({ room, stage, theme }: Page): Panel {
  const recorder = new Recorder(room);
  const { recording } = recorder;
  const view = new PlotView(recording);
  const controls = makeControls(view);
  const list = box("plots");
  const plots: Plot[] = [];

  const addPlot = (quantity: QuantityName, place: "append" | "prepend" = "append"): void => {
    const plot = new Plot(quantity, view, () => {
      plots.splice(plots.indexOf(plot), 1);
      plot.node.remove();
      view.changed.emit();
    });
    plots.push(plot);
    list[place](plot.node);
  };
  addPlot("y");
  addPlot("worldEnergy");

  /** Sees to it that some plot shows the part, and leaves alone what the user has chosen. */
  const suit = (part: PartId, mayReplace: boolean): void => {
    const { newest } = room;
    if (!newest) return;
    const fitting = plots.find(({ quantity }) => quantities[quantity].of === subjectOf(part.kind));
    const idle = plots.find(
      ({ quantity }) =>
        ![worldKey, ...recorder.parts.map(({ kind }) => subjectOf(kind))].includes(quantities[quantity].of),
    );
    const plot = fitting ?? (idle?.isChosen ? undefined : idle);
    if (!plot && plots.length < maxPlots) addPlot(quantityFor(part, newest), "prepend");
    else if (plot && !plot.isChosen && (mayReplace || !fitting)) plot.quantity = quantityFor(part, newest);
  };
  const parts = makePartList(room, recorder, (added) => {
    if (added) suit(added, recorder.parts.length === 1);
    view.changed.emit();
  });

  const content = box("panel-content plots-panel");
  let followed = stage.selection;
  const follow = (): void => {
    if (followed === stage.selection || !room.newest) return;
    const all = plottedOf(room.newest.structure, stage.selection);
    // Tensions come for all ties or none, which is too many bytes to ask for unseen.
    const wanted = all.filter(({ kind }) => kind === "body" || content.isConnected);
    if (wanted.length === all.length) followed = stage.selection;
    recorder.select(wanted);
    const mayReplace = !recorder.parts.some(({ isKept }) => isKept);
    for (const part of wanted) suit(part, mayReplace);
  };
  stage.changed.listen(follow);
  stage.newScene.listen(() => recorder.removeAll()); // It gives the same ids to other parts.

  /** Of an earlier run that has none of today's parts, those with which it ended. */
  const subjects = (): Subject[] => {
    const { run } = view;
    const own = recorder.parts.filter((part) => run.subjects.get(keyOf(part))?.name === part.name).map(keyOf);
    const keys =
      own.length > 0 || run === recording.current ? [worldKey, ...own] : [...(run.last?.samples.keys() ?? [])];
    return keys.flatMap((key) => run.subjects.get(key) ?? []);
  };

  const runs = element("select", { ariaLabel: "Run" });
  runs.onchange = () => view.release(recording.runs.find(({ number }) => String(number) === runs.value));
  const runRow = box("line runs", runs, element("small", {}, "Earlier runs are kept."));
  const more = button("Add a plot", () => {
    const names = Object.keys(quantities) as QuantityName[];
    addPlot(names.find((name) => !plots.some(({ quantity }) => quantity === name)) ?? "x");
    view.changed.emit();
  });
  const save = button("Download CSV", () => download("tautline.csv", csvOf(recording.runs), "text/csv"));
  fill(content, controls.node, runRow, parts.node, list, box("actions", more, save));

  const [render, renderRuns] = [whenChanged(), whenChanged()];
  let viewVersion = 0;
  const update = (): void => {
    follow();
    controls.update();
    parts.update();
    more.disabled = plots.length === maxPlots;
    runRow.hidden = recording.runs.length === 1;
    const numbers = recording.runs.map(({ number }) => number).reverse();
    renderRuns([numbers, view.run.number], () => {
      const label = (number: number): string => `Run ${number}${number === numbers[0] ? " (latest)" : ""}`;
      fill(runs, ...numbers.map((number) => element("option", { value: String(number) }, label(number))));
      runs.value = String(view.run.number);
    });
    const size = [content.clientWidth, content.clientHeight];
    const quantityNames = plots.map(({ quantity }) => quantity);
    render([recording.version, viewVersion, recorder.parts, quantityNames, theme.isDark, size], () => {
      const isAwaited = (kind: string): boolean => recorder.parts.some((part) => subjectOf(part.kind) === kind);
      const shown = subjects();
      for (const plot of plots) plot.show(shown, isAwaited, theme.palette);
    });
  };
  view.changed.listen(() => {
    viewVersion++;
    if (content.isConnected) update();
  });
  return { name: "Plots", icon: "plots", content, update };
}
