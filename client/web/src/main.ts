import { fromBinary, SiteSchema, type Site } from "tautline/protocol";
import { takeAddress } from "./address";
import { Room } from "./room";
import { Stage } from "./stage";
import "./style/base.css";
import "./style/layout.css";
import "./style/labels.css";
import "./style/panels.css";
import "./style/build.css";
import "./style/clock.css";
import "./style/measure.css";
import "./style/people.css";
import { element } from "./ui/dom";
import { buildFrame } from "./ui/frame";
import type { Page } from "./ui/page";
import { Theme } from "./ui/theme";

async function fetchSite(): Promise<Site> {
  const response = await fetch("site.bin");
  if (!response.ok) throw new Error(response.statusText);
  return fromBinary(SiteSchema, new Uint8Array(await response.arrayBuffer()));
}

const room = new Room();
const theme = new Theme();
let site: Promise<Site> | undefined;
const page: Page = {
  room,
  theme,
  stage: new Stage(room, theme),
  main: element("main"),
  shortcuts: [],
  site: () => (site ??= fetchSite()),
};
buildFrame(page);

room.enter(takeAddress());
addEventListener("hashchange", () => room.enter(takeAddress()));

// For the browser's console, and for tests.
Object.assign(window, { tautline: page });
