import { Role } from "tautline/protocol";
import { tellOfChanges } from "../news";
import type { Room } from "../room";
import { frozenRule, rulesInForce } from "../rules";
import { sentence, withNamesIsolated } from "../text";
import { askNameOnArrival } from "./arrival";
import { box, element, setText } from "./dom";
import { makeHint } from "./hint";
import type { Page } from "./page";
import { inPlainWords } from "./plain-words";
import { isHost, spoken } from "./speech";

/** How many toasts of each kind show at once, and for how many ms. Chatter thus cannot push the others away. */
const toastLimits = {
  news: { most: 3, time: 6000 },
  "from-host": { most: 2, time: 15_000 },
  chatter: { most: 2, time: 6000 },
};

function standingNotice(room: Room): string {
  const { link, info } = room;
  if (link.state === "connecting") return "Joining…";
  if (link.state === "reconnecting") return `${sentence(link.cause)} Reconnecting…`;
  if (room.isHost || link.state === "ended") return "";
  const isPlayer = room.me.role === Role.PLAYER;
  if (isPlayer && info.rules?.frozen) return frozenRule.imposed(1);
  if (room.isLookingBack)
    return `The host is looking back in time${isPlayer ? ", so you can only watch for now" : ""}.`;
  return info.clock?.paused ? "The host has paused the world." : "";
}

/** For a player, why some tools are gone or held back. For a host, what is easily left on. */
function rulesInBrief(room: Room): string {
  const { rules } = room.info;
  if (room.link.state !== "live") return "";
  if (room.isHost) return [rules?.frozen && "Players frozen", rules?.locked && "Locked"].filter(Boolean).join(" · ");
  if (!room.mayPlay) return "";
  return [...rulesInForce(rules)].flatMap(([rule, value]) => rule.brief?.(value) ?? []).join(" · ");
}

function makeStack(kind: keyof typeof toastLimits) {
  const { most, time } = toastLimits[kind];
  const node = box(kind);
  const add = (className: string, ...content: (Node | string)[]): void => {
    const made = element("p", { className: `pill ${className}` }, element("span", { className: "clamp" }, ...content));
    if (node.lastChild?.isEqualNode(made)) node.lastChild.remove();
    node.append(made);
    if (node.children.length > most) node.firstChild?.remove();
    setTimeout(() => made.remove(), time);
  };
  return { node, add };
}

function makeToasts(room: Room): HTMLElement {
  const [news, fromHost, chatter] = [makeStack("news"), makeStack("from-host"), makeStack("chatter")];
  room.refused.listen((reason) => news.add("trouble", withNamesIsolated(inPlainWords(reason))));
  room.told.listen((text) => news.add("", withNamesIsolated(text)));
  room.message.listen((event) =>
    isHost(event.sender) ? fromHost.add("said by-host", ...spoken(event)) : chatter.add("said", ...spoken(event)),
  );
  return element("div", { role: "log" }, news.node, fromHost.node, chatter.node);
}

/** What floats over the world: the connection's state, the rules in force, a hint, refusals and messages. */
export function makeNotices(page: Page, ...others: HTMLElement[]): HTMLElement {
  const { room } = page;
  const standing = element("p", { className: "pill", role: "status" });
  const rules = element("p", { className: "pill in-force" });
  room.changed.listen(() => {
    setText(standing, standingNotice(room));
    standing.classList.toggle("trouble", room.link.state === "reconnecting");
    setText(rules, rulesInBrief(room));
  });
  tellOfChanges(room);
  askNameOnArrival(room);
  return box("notices", standing, ...others, rules, makeHint(page), makeToasts(room));
}
