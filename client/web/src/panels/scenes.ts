import { bytesOf } from "tautline/arguments";
import { create, StructurePartSchema, type Exhibit } from "tautline/protocol";
import { routesIn } from "tautline/routes";
import { Structure } from "tautline/structure";
import { pair, zero } from "tautline/vec";
import type { World } from "tautline/world";
import type { Room } from "../room";
import { splitTitle } from "../title";
import { showTrouble } from "../ui/dialogs";
import { box, button, download, element, fill, heading, note, whenChanged } from "../ui/dom";
import type { Page, Panel } from "../ui/page";
import { replacingWorld } from "../ui/undo";
import { Camera } from "../view/camera";
import { regionToShow } from "../view/extent";
import { paintWorld } from "../view/paint-world";
import type { Palette } from "../view/palette";
import { Pen } from "../view/pen";
import type { Control } from "./controls";
import { titleRow } from "./world-controls";

const pictureSize = { x: 200, y: 130 };

const earth = { x: 0, y: -9.81 };
const boxCorners = [
  { x: -4, y: 5 },
  { x: -4, y: 0 },
  { x: 4, y: 0 },
  { x: 4, y: 5 },
];

/** Worlds to build in. In the first, what hangs from nothing falls for ever; the others keep it in sight. */
const blanks = [
  { title: "Empty world", gravity: earth, walls: [] },
  { title: "Open box", gravity: earth, walls: boxCorners.slice(1).map((b, index) => ({ a: boxCorners[index], b })) },
  { title: "No gravity", gravity: zero, walls: [] },
];

function pictureOf(
  structure: Structure,
  { motions, routes }: Pick<Exhibit, "motions" | "routes">,
  palette: Palette,
): { picture: HTMLElement; pen: Pen } {
  const world: World = {
    epoch: 0,
    tick: 0,
    time: 0,
    clockSpeed: 0,
    accuracy: 0,
    structure,
    motions: new Float64Array(motions),
    ...routesIn(routes),
  };
  const picture = element("canvas");
  const camera = new Camera(10);
  camera.resize(pictureSize);
  camera.fit(regionToShow(world));
  const pen = new Pen(picture, camera, palette);
  pen.clear();
  paintWorld(pen, world, { weight: 0.6 });
  return { picture, pen };
}

function card(page: Page, picture: HTMLElement, title: string, load: () => void): HTMLElement {
  const onclick = (): void => replacingWorld(page, "Load", load);
  const { name, advice } = splitTitle(title);
  return element(
    "button",
    { type: "button", onclick },
    picture,
    element("span", {}, name),
    element("small", {}, advice),
  );
}

function exhibitCard(exhibit: Exhibit, page: Page): HTMLElement | undefined {
  const { name, structure: piece } = exhibit;
  const { room, theme } = page;
  if (!piece) return undefined;
  const structure = new Structure([piece]);
  return card(page, pictureOf(structure, exhibit, theme.palette).picture, structure.title, () =>
    room.act({ case: "load", value: { from: { case: "builtIn", value: name } } }),
  );
}

function blankCard({ title, gravity, walls }: (typeof blanks)[number], page: Page): HTMLElement {
  const { room, theme } = page;
  const piece = create(StructurePartSchema, {
    walls: walls.map((wall, index) => ({ ...wall, id: BigInt(index + 1) })),
  });
  const { picture, pen } = pictureOf(new Structure([piece]), { motions: [], routes: [] }, theme.palette);
  if (gravity.y < 0) {
    pen.context.beginPath();
    pen.traceArrow({ x: pictureSize.x / 2, y: 0.3 * pictureSize.y }, { x: pictureSize.x / 2, y: 0.65 * pictureSize.y });
    pen.stroke(theme.palette.quiet, 3);
  }
  const scene = { title, gravity: pair(gravity), walls: walls.map(({ a, b }) => ({ a: pair(a), b: pair(b) })) };
  return card(page, picture, title, () =>
    room.act({ case: "load", value: { from: { case: "text", value: bytesOf(JSON.stringify(scene)) } } }),
  );
}

async function open(file: File, room: Room): Promise<void> {
  try {
    await room.ask({
      case: "load",
      value: { from: { case: "text", value: new Uint8Array(await file.arrayBuffer()) }, fileName: file.name },
    });
  } catch (error) {
    showTrouble("That scene cannot be opened", (error as Error).message);
  }
}

async function save(room: Room): Promise<void> {
  const answer = await room.attempt({ case: "exportScene", value: {} });
  if (answer)
    download(
      `${splitTitle(room.newest?.structure.title).name || room.address.room}.json`,
      new TextDecoder().decode(answer.attachment),
      "application/json",
    );
}

export function makeScenesPanel(page: Page): Panel {
  const { room, theme } = page;
  const chooser = element("input", { type: "file", accept: ".json,application/json", hidden: true });
  chooser.onchange = () => {
    const file = chooser.files?.[0];
    if (file) replacingWorld(page, "Load", () => void open(file, room));
    chooser.value = ""; // So that the same file can be chosen again once it is mended.
  };
  const content = box("panel-content");
  const render = whenChanged();

  let title: Control<Structure> | undefined;

  const layOut = (): void => {
    const saving = button("Save this scene", () => void save(room));
    if (!room.isHost) {
      return fill(
        content,
        note("Keep the world as it is now, as a file. A host can load it again."),
        box("actions", saving),
      );
    }
    const gallery = box("gallery");
    title = titleRow(page);
    fill(
      content,
      title.node,
      box(
        "actions",
        button("Open a file", () => chooser.click()),
        saving,
      ),
      chooser,
      heading("Start afresh"),
      box("gallery blanks", ...blanks.map((blank) => blankCard(blank, page))),
      heading("Built in"),
      gallery,
    );
    page.site().then(
      (site) => fill(gallery, ...site.gallery.map((exhibit) => exhibitCard(exhibit, page))),
      () => fill(gallery, note("The pictures did not load. Reload the page to try again.")),
    );
  };
  const update = (): void => {
    render([room.isHost, theme.isDark], layOut);
    if (room.newest) title?.show(room.newest.structure);
  };
  return { name: "Scenes", icon: "scenes", content, update };
}
