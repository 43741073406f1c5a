import { RoomStatus_Health, type RoomStatus, type Site } from "tautline/protocol";
import { goTo, joinLink, mainRoom } from "../address";
import { Directory } from "../directory";
import type { Room } from "../room";
import { headcount, isolated } from "../text";
import { splitTitle } from "../title";
import { confirmThen } from "../ui/dialogs";
import { box, button, element, fill, form, heading, note, setValue, toggle, whenChanged } from "../ui/dom";
import type { Page, Panel } from "../ui/page";
import { badge, theirWords } from "../ui/speech";
import { makeAllRooms } from "./all-rooms";

const copiedTime = 2000; // ms

function makeShare(page: Page): { node: HTMLElement; show(): void } {
  let siteAddress = "";
  const closedNote = note("Only this machine can open it. Start the server with --host 0.0.0.0 to let others in.");
  closedNote.hidden = true;
  const learn = ({ address }: Site): void => {
    siteAddress = address;
    closedNote.hidden = address !== "";
  };
  page.site().then(learn, () => undefined); // The page's own address will do.
  const link = element("input", { readOnly: true, ariaLabel: "Link to this room", onfocus: () => link.select() });
  const copy = button(
    "Copy",
    () => {
      link.select();
      // The newer clipboard API needs HTTPS, which a classroom's server seldom has.
      copy.textContent = document.execCommand("copy") ? "Copied" : "Copy";
      setTimeout(() => (copy.textContent = "Copy"), copiedTime);
    },
    "primary",
  );
  const watching = toggle("For watching only", () => link.blur());
  return {
    node: box("", heading("Invite someone"), box("line", link, copy), watching.row, closedNote),
    show() {
      const { address, info } = page.room;
      setValue(link, joinLink(siteAddress, { ...address, spectator: watching.input.checked }, info.rules?.code));
    },
  };
}

/** What the list shows of a room. */
function factsOf({ name, title, clients, people, health, clock, rules, needsCode, seatsTaken }: RoomStatus) {
  const { seats = 0, matches = 0 } = rules ?? {};
  const states = [
    health !== RoomStatus_Health.WELL && RoomStatus_Health[health].toLowerCase(),
    clock?.paused && "paused",
    rules?.frozen && "frozen",
    rules?.locked && "locked",
    rules?.unlisted && "unlisted",
    needsCode && "code",
    matches > 0 ? "matches" : seats > 0 && (seatsTaken >= seats ? "full" : `${seatsTaken} of ${seats} seats`),
  ].flatMap((state) => state || []);
  // Only a host is told the people. For anyone else, a person with two tabs counts twice.
  return {
    name,
    states,
    detail: [headcount(people.length || clients), isolated(splitTitle(title).name)].filter(Boolean).join(" · "),
  };
}

function entryFor({ name, states, detail }: ReturnType<typeof factsOf>, room: Room, refresh: () => void): HTMLElement {
  const isHere = name === room.address.room;
  const enter = element(
    "button",
    { type: "button", className: "entry grow", onclick: () => goTo({ ...room.address, room: name }) },
    theirWords(name, "name"),
    ...states.map((state) => badge(state)),
    element("small", {}, detail),
  );
  enter.setAttribute("aria-current", String(isHere));
  const closeRoom = (): void =>
    void room
      .attempt({ case: "closeRoom", value: { name } })
      .then((done) => (done && isHere ? goTo({ ...room.address, room: mainRoom }) : refresh()));
  const close = button(
    "Close",
    () =>
      confirmThen(
        `Close ${isolated(name)}?`,
        "Everyone in it is sent out, and what was built there is deleted.",
        "Close the room",
        closeRoom,
      ),
    "quiet",
  );
  close.setAttribute("aria-label", `Close ${name}`);
  return element("li", {}, enter, room.isHost && name !== mainRoom && close);
}

export function makeRoomsPanel(page: Page): Panel {
  const { room } = page;
  const share = makeShare(page);
  const list = element("ul", { className: "list", ariaLabel: "Rooms" });
  const directory = new Directory(room);
  const refresh = (): void => directory.outdate();
  const allRooms = makeAllRooms(room, directory);

  const name = element("input", {
    ariaLabel: "Name of the new room",
    placeholder: "Its name",
    dir: "auto",
    required: true,
    maxLength: 30,
  });
  const create = async (): Promise<void> => {
    if (
      !(await room.attempt({
        case: "createRoom",
        value: { name: name.value.trim(), from: { case: "copyOf", value: room.address.room } },
      }))
    )
      return;
    name.value = "";
    refresh();
  };
  const creation = box(
    "",
    heading("New room"),
    form(() => void create(), name, element("button", { className: "text" }, "Create")),
    note("It starts as a copy of this one."),
  );

  const content = box("panel-content");
  const [renderFrame, renderList] = [whenChanged(), whenChanged()];
  const update = (): void => {
    renderFrame(room.isHost, () =>
      fill(
        content,
        share.node,
        heading("Rooms"),
        ...(room.isHost ? [allRooms.buttons, list, allRooms.groups, creation] : [list]),
      ),
    );
    share.show();
    directory.look();
    const facts = directory.rooms.map(factsOf);
    renderList([facts, room.isHost, room.address], () =>
      fill(list, ...facts.map((one) => entryFor(one, room, refresh))),
    );
    allRooms.update();
  };
  return { name: "Rooms", icon: "rooms", content, update };
}
