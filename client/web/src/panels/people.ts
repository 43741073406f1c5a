import { Role, type Person } from "../net/protocol";
import type { Room } from "../room";
import { confirmThen } from "../ui/dialogs";
import { box, button, dot, element, fill, form, heading, row, setValue, toggle, whenChanged } from "../ui/dom";
import type { Page, Panel } from "../ui/page";
import { css } from "../view/palette";

const maxListed = 200;
const maxMessages = 50;

function entryFor(person: Person, room: Room): HTMLElement {
  const role = person.role === Role.HOST ? "host" : person.role === Role.SPECTATOR ? "watching" : "";
  const kick = (): void => room.act({ case: "kick", value: { by: { case: "id", value: person.id } } });
  const remove = button(
    "Remove",
    () => confirmThen(`Remove ${person.name}?`, "They will be sent out of this room.", "Remove", kick),
    "quiet",
  );
  remove.setAttribute("aria-label", `Remove ${person.name}`);
  return element(
    "li",
    {},
    dot(css(person.color)),
    element("span", { className: "grow" }, person.name),
    element("small", {}, role),
    room.isHost && person.role !== Role.HOST && remove,
  );
}

function makeRules(room: Room): { node: HTMLElement; show(): void } {
  const frozen = toggle("Freeze the players", (on) => room.act({ case: "setRules", value: { frozen: on } }));
  const build = toggle("Players may build", (on) => room.act({ case: "setRules", value: { playersBuild: on } }));
  const impulse = element("input", { type: "number", min: "0", step: "any", placeholder: "No limit" });
  const bodies = element("input", { type: "number", min: "0", max: "1000000", placeholder: "No limit" });
  const parts = element("input", { type: "number", min: "0", max: "1000000000", placeholder: "No limit" });
  impulse.onchange = () =>
    impulse.reportValidity() && room.act({ case: "setRules", value: { maxImpulse: Number(impulse.value) } });
  bodies.onchange = () =>
    bodies.reportValidity() && room.act({ case: "setRules", value: { maxBodies: BigInt(Number(bodies.value)) } });
  parts.onchange = () =>
    parts.reportValidity() && room.act({ case: "setRules", value: { maxParts: BigInt(Number(parts.value)) } });
  const render = whenChanged();
  return {
    node: box(
      "",
      heading("Rules"),
      frozen.row,
      build.row,
      row("Hardest flick", impulse, "N·s"),
      row("Most bodies", bodies),
      row("Most parts", parts),
    ),
    show() {
      const { rules } = room.info;
      render(rules, () => {
        frozen.input.checked = rules?.frozen === true;
        build.input.checked = rules?.playersBuild === true;
        setValue(impulse, String(rules?.maxImpulse || ""));
        setValue(bodies, String(rules?.maxBodies || ""));
        setValue(parts, String(rules?.maxParts || ""));
      });
    },
  };
}

function makeChat(room: Room): { log: HTMLElement; compose: HTMLElement } {
  const log = element("ul", { className: "chat" });
  room.entered.listen(() => fill(log));
  room.message.listen(({ sender, text }) => {
    log.append(element("li", {}, element("b", {}, sender?.name ?? ""), " ", text));
    if (log.children.length > maxMessages) log.firstChild?.remove();
    log.scrollTop = log.scrollHeight;
  });
  const input = element("input", {
    ariaLabel: "Message",
    placeholder: "Say something",
    required: true,
    maxLength: 250,
  });
  const send = async (): Promise<void> => {
    if (await room.attempt({ case: "say", value: { text: input.value } })) input.value = "";
  };
  return { log, compose: form(() => void send(), input, element("button", { className: "text" }, "Send")) };
}

export function makePeoplePanel({ room }: Page): Panel {
  const name = element("input", {
    ariaLabel: "Your name",
    maxLength: 25,
    onchange: () => room.setProfile({ name: name.value.trim() }),
  });
  const color = element("input", {
    type: "color",
    ariaLabel: "Your colour",
    onchange: () => room.setProfile({ color: parseInt(color.value.slice(1), 16) }),
  });
  const list = element("ul", { className: "list", ariaLabel: "Others" });
  const rules = makeRules(room);
  const chat = makeChat(room);
  const content = box("panel-content");
  const [renderFrame, renderList] = [whenChanged(), whenChanged()];

  const update = (): void => {
    renderFrame(room.me.role, () =>
      fill(
        content,
        heading("You"),
        box("line", color, name),
        heading("Also here"),
        list,
        room.isHost && rules.node,
        heading("Messages"),
        chat.log,
        room.me.role !== Role.SPECTATOR && chat.compose,
      ),
    );
    setValue(name, room.me.name);
    setValue(color, css(room.me.color));
    const others = room.people.filter(({ id }) => id !== room.me.id);
    renderList([others.slice(0, maxListed), others.length, room.isHost], () => {
      const rest =
        others.length === 0
          ? "Nobody yet. The link to share is under Rooms."
          : others.length > maxListed && `and ${others.length - maxListed} more`;
      fill(
        list,
        ...others.slice(0, maxListed).map((person) => entryFor(person, room)),
        rest && element("li", { className: "note" }, rest),
      );
    });
    rules.show();
  };
  return { name: "People", icon: "people", content, update };
}
