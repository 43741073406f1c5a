import { fromBinary } from "@bufbuild/protobuf";
import { goTo, joinLink, mainRoom } from "../address";
import { RoomStatus_Health, ServerStatusSchema, type RoomStatus, type Site } from "../net/protocol";
import type { Room } from "../room";
import { confirmThen } from "../ui/dialogs";
import { box, button, element, fill, form, heading, note, setValue, toggle, whenChanged } from "../ui/dom";
import type { Page, Panel } from "../ui/page";

const refreshInterval = 2000; // ms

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
      setTimeout(() => (copy.textContent = "Copy"), refreshInterval);
    },
    "primary",
  );
  const watching = toggle("For watching only", () => link.blur());
  return {
    node: box("", heading("Invite someone"), box("line", link, copy), watching.row, closedNote),
    show: () =>
      setValue(link, joinLink(siteAddress, { room: page.room.address.room, spectator: watching.input.checked })),
  };
}

function entryFor({ name, title, clients, health }: RoomStatus, room: Room, refresh: () => void): HTMLElement {
  const isHere = name === room.address.room;
  const trouble = health === RoomStatus_Health.WELL ? "" : RoomStatus_Health[health];
  const detail = [trouble, title, clients === 1 ? "1 person" : `${clients} people`].filter(Boolean).join(" · ");
  const enter = element(
    "button",
    { type: "button", className: "entry grow", onclick: () => goTo({ ...room.address, room: name }) },
    element("b", {}, name),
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
        `Close ${name}?`,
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
  let rooms: RoomStatus[] = [];
  let nextRefresh = 0;
  const refresh = (): void => void (nextRefresh = 0);
  room.entered.listen(refresh);

  const name = element("input", {
    ariaLabel: "Name of the new room",
    placeholder: "Group 1",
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
    renderFrame(room.isHost, () => fill(content, share.node, heading("Rooms"), list, room.isHost && creation));
    share.show();
    const facts = rooms.map((status) => [status.name, status.title, status.clients, status.health]);
    renderList([facts, room.isHost, room.address], () =>
      fill(list, ...rooms.map((status) => entryFor(status, room, refresh))),
    );
    if (performance.now() < nextRefresh || room.link.state !== "live") return;
    nextRefresh = performance.now() + refreshInterval;
    // A failure leaves the old list, and the notice of the broken connection says why.
    room.ask({ case: "listRooms", value: {} }).then(
      ({ attachment }) => (rooms = fromBinary(ServerStatusSchema, attachment).rooms),
      () => undefined,
    );
  };
  return { name: "Rooms", icon: "rooms", content, update };
}
