import { mainRoom } from "../address";
import { makeInstruments } from "../measure/instruments";
import { makeHelpPanel } from "../panels/help";
import { makeInspector } from "../panels/inspector";
import { makePeoplePanel } from "../panels/people";
import { makePlotsPanel } from "../panels/plots";
import { makeRoomsPanel } from "../panels/rooms";
import { makeScenesPanel } from "../panels/scenes";
import { makeShowPanel } from "../panels/show";
import { headcount, isolated } from "../text";
import { splitTitle } from "../title";
import { makeClockBar } from "./clock-bar";
import { box, element, fill, setText } from "./dom";
import { dropFocus, missedRefusals } from "./fields";
import { makeGate } from "./gate";
import { makeKeyboardPlay } from "./keyboard-play";
import { makeLabels } from "./labels";
import { makeNotices } from "./notices";
import type { Page } from "./page";
import { Sheet } from "./sheet";
import { listenForShortcuts } from "./shortcuts";
import { makeToolbar } from "./toolbar";
import { makeZoomButtons } from "./zoom";

function makeTitle({ room }: Page): HTMLElement {
  const [title, detail] = [element("h1", {}, "Tautline"), element("small")];
  room.changed.listen(() => {
    const scene = splitTitle(room.newest?.structure.title).name || "Tautline";
    const count = room.people.length > 1 ? headcount(room.people.length) : "";
    const role = room.isHost ? "Host" : room.address.spectator ? "Watching" : "";
    setText(title, scene);
    const place = room.address.room === mainRoom ? "" : isolated(room.address.room);
    setText(detail, [place, role, count].filter(Boolean).join(" · "));
    document.title = scene === "Tautline" ? scene : `${scene} · Tautline`;
  });
  return box("title", element("img", { src: "icon.svg", alt: "" }), box("", title, detail));
}

function makeAdvice({ room }: Page): HTMLElement {
  const line = element("p", { className: "advice" });
  room.changed.listen(() => setText(line, splitTitle(room.newest?.structure.title).advice));
  return line;
}

/** A press on the world is for the world alone. */
function confinePresses(canvas: HTMLElement): void {
  // What was being typed applies before the press can select something else.
  canvas.addEventListener("pointerdown", dropFocus, true);
  // The canvas takes the focus, and its ring, only from the keyboard.
  canvas.addEventListener("mousedown", (event) => event.preventDefault());
  // A browser follows a tap with a click on whatever is there by then, such as a panel that the tap has opened.
  canvas.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  // Chrome takes a quick drag for a fling even where nothing scrolls, and swallows the tap that comes next.
  canvas.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), { passive: false });
}

/** Esc breaks off a stroke if there is one, and otherwise puts away the selection and the panel. */
function escape({ stage }: Page, sheet: Sheet): void {
  const { selection } = stage;
  if (!stage.escape() || stage.selection !== selection) sheet.close();
}

/** Lays out the whole page. */
export function buildFrame(page: Page): void {
  const { room, stage } = page;
  const [inspector, plots, help] = [makeInspector(page), makePlotsPanel(page), makeHelpPanel(page)];
  const panels = [
    inspector,
    makeShowPanel(page),
    plots,
    makePeoplePanel(page),
    makeRoomsPanel(page),
    makeScenesPanel(page),
  ];
  const digits = panels.map((_, index) => String(index + 1));
  const sheet = new Sheet();
  room.changed.listen(() => sheet.update());
  stage.changed.listen(() => sheet.update());
  stage.wantsInspector.listen(() => sheet.suggest(inspector, plots));
  missedRefusals.listen((reason) => room.refused.emit(reason));
  confinePresses(stage.canvas);

  // A phone's header has no room for Help, so the style shows one of its two buttons.
  const helpButton = (): HTMLElement => box("help-button", sheet.buttonFor(help, "?"));
  const panelButtons = panels.map((panel, index) => sheet.buttonFor(panel, digits[index]));
  const clock = makeClockBar(page);
  page.main.prepend(stage.canvas);
  page.main.append(
    makeLabels(page),
    makeNotices(page, clock.lookingBack),
    makeZoomButtons(page, makeInstruments(page), helpButton()),
    makeGate(room),
  );
  fill(
    document.body,
    element("header", {}, makeTitle(page), element("nav", { ariaLabel: "Panels" }, ...panelButtons, helpButton())),
    makeAdvice(page),
    makeToolbar(page),
    page.main,
    clock.bar,
    sheet.node,
  );
  stage.canvas.after(makeKeyboardPlay(page));
  listenForShortcuts(page);
  page.shortcuts.push(
    { keys: digits, listed: [`1–${digits.length}`, "Panels"], act: (key) => sheet.toggle(panels[digits.indexOf(key)]) },
    { keys: ["?"], listed: ["?", "Help"], act: () => sheet.toggle(help) },
    { keys: ["escape"], listed: ["Esc", "Cancel or close"], act: () => escape(page, sheet) },
  );
}
