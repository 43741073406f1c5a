import { Role } from "tautline/protocol";
import type { Room } from "../room";
import { box, element, fill, form } from "../ui/dom";
import { isHost, spoken } from "../ui/speech";

const maxMessages = 200;
const maxMessageLength = 250; // The server takes 1,024 bytes.

/** px from the log's end within which it follows new messages. */
const followMargin = 40;

export function makeChat(room: Room): { node: HTMLElement; update(): void } {
  const log = element("ul", { className: "chat", ariaLabel: "Messages", tabIndex: 0 });
  const showNewest = (): void => void (log.scrollTop = log.scrollHeight);
  new ResizeObserver(showNewest).observe(log); // It has no size while it is closed.
  room.entered.listen(() => fill(log));
  room.message.listen((event) => {
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < followMargin;
    log.append(element("li", { className: isHost(event.sender) ? "said by-host" : "said" }, ...spoken(event)));
    if (log.children.length > maxMessages) log.firstChild?.remove();
    if (isAtEnd || event.sender?.id === room.me.id) showNewest();
  });

  const input = element("input", {
    ariaLabel: "Message",
    maxLength: maxMessageLength,
    dir: "auto",
    autocomplete: "off",
  });
  const sendButton = element("button", { className: "text" }, "Send");
  const send = async (): Promise<void> => {
    const text = input.value.trim();
    if (text === "") return;
    input.value = ""; // At once, or a second Enter on a slow link would say it twice.
    if (!(await room.attempt({ case: "say", value: { text } }))) input.value ||= text;
  };
  const compose = form(() => void send(), input, sendButton);
  return {
    node: box("messages", log, compose),
    update() {
      compose.hidden = room.me.role === Role.SPECTATOR;
      input.readOnly = sendButton.disabled = room.me.muted; // If disabled, it would leave its keys to the shortcuts.
      input.placeholder = room.me.muted ? "The host has muted you" : "Say something";
    },
  };
}
