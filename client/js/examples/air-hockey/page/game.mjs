// The player's side: join a match, pull the paddle towards the pointer, and draw each frame.
import { connect, findBody, labelText, Role } from "tautline";
import { Table } from "./table.mjs";

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [news, hint, again] = ["news", "hint", "again"].map(element);
const table = new Table(/** @type {HTMLCanvasElement} */ (document.querySelector("canvas")));

// With the same key, a reload leads back to the same seat. Each tab has its own, so one browser can play both sides.
const key = (sessionStorage.playerKey ??= crypto.getRandomValues(new Uint32Array(4)).join("-"));
again.onclick = () => {
  sessionStorage.removeItem("playerKey");
  location.reload();
};

const subscription = { impacts: true, people: true, presence: true };
const client = await connect(undefined, { key, subscription, reconnectLimit: Infinity }).catch((error) => {
  news.textContent = `Cannot join: ${error.message}`;
  again.hidden = false;
  throw error;
});

/** The name of this player's paddle, once the referee has given one. @type {string | undefined} */
let side;
/** @type {import("tautline").Vec | undefined} */
let target;
let isDeserted = false;

const isPlayer = (/** @type {import("tautline").Person | undefined} */ person) => person?.role === Role.PLAYER;

function showState() {
  const { link, values } = client;
  side = ["red", "blue"].find((name) => client.ownerOf(name) === client.me.id);
  table.isTurned = side === "blue";
  const overTheView = client.latest().structure.labels.filter(({ position }) => !position);
  const words = overTheView.map((label) => labelText(label, values) ?? "").join(" ");
  news.textContent = link.state === "live" ? words : link.state === "ended" ? link.cause : "Reconnecting…";
  hint.textContent = isDeserted ? "Your opponent left." : side ? `You are ${side}. First to 7 wins.` : "";
  again.hidden = link.state !== "ended" && client.people.filter(isPlayer).length === 2;
}

/** A grab is refused during a pause, and ends with its connection. The next one mends either. */
function pull() {
  if (side && target) client.grab(side, target).catch(() => undefined);
}

function follow(/** @type {PointerEvent} */ event) {
  const paddle = side && findBody(client.latest(), side);
  if (!paddle || !event.isPrimary) return;
  target = table.withinOwnHalf(table.pointAt(event), paddle.radius);
  pull();
}

client.on("link", pull);
client.on("impact", ({ point, impulse }) => point && table.spark(point, impulse));
client.on("joined", ({ person }) => (isDeserted &&= !isPlayer(person)));
client.on("departed", ({ person }) => (isDeserted ||= isPlayer(person)));
for (const name of /** @type {const} */ (["change", "link", "joined", "departed"])) client.on(name, showState);
addEventListener("pointermove", follow);
addEventListener("pointerdown", follow);
showState();

requestAnimationFrame(function frame() {
  table.draw(client.sample(), client.values);
  requestAnimationFrame(frame);
});

// For the browser's console, and for tests.
Object.assign(window, { client, table });
