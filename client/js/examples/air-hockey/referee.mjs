// The rules of air hockey. The server seats players in matches, and a referee joins each of those as a host.
import { connect, findBody, Role } from "tautline";

const pointsToWin = 7;
const slowSpeed = 0.05; // m/s
const maxIdleTime = 7; // s
const lookInterval = 250; // ms
const waiting = "Waiting for an opponent";

/** @typedef {"red" | "blue"} Side */
const sides = /** @type {const} */ (["red", "blue"]);
const opposite = /** @type {const} */ ({ red: "blue", blue: "red" });

/** A command fails if a player leaves or the match closes while it is on its way. @param {Promise<unknown>} command */
const attempt = (command) => void command.catch((error) => console.error(`referee: ${error.message}`));

/** @param {import("tautline").Client} match */
function referee(match) {
  // Who has each side, or last had it. The room keeps that and the score, so they outlast a restart too.
  const seats = { red: match.ownerOf("red") ?? 0n, blue: match.ownerOf("blue") ?? 0n };
  let score = { red: Number(match.values.red ?? 0), blue: Number(match.values.blue ?? 0) };
  /** The sides whose players are here. @type {Side[]} */
  let present = [];
  let inPlay = false;
  let movedAt = 0; // The tick at which the puck last did.
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  /** Shows the news, and then gives the puck to that side. @param {string} news @param {Side} side */
  function serve(news, side, seconds = 1.5) {
    inPlay = false;
    attempt(match.setValues({ ...score, news }));
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (Math.max(score.red, score.blue) === pointsToWin) score = { red: 0, blue: 0 };
      const paddle = findBody(match.latest(), side)?.position ?? { x: 0, y: 0 };
      const y = side === "red" ? -0.3 : 0.3;
      const isInTheWay = Math.hypot(paddle.x, paddle.y - y) < 0.15;
      attempt(match.place("puck", [isInTheWay ? 0.3 : 0, y]));
      attempt(match.setValues({ ...score, news: present.length === 2 ? null : waiting }));
      inPlay = true;
      movedAt = match.latest().tick;
    }, 1000 * seconds);
  }

  function seatPlayers() {
    const ids = match.people.filter(({ role }) => role === Role.PLAYER).map(({ id }) => id);
    let isNewGame = false;
    for (const id of ids.filter((each) => each !== seats.red && each !== seats.blue)) {
      const side = sides.find((each) => !ids.includes(seats[each]));
      if (!side) break;
      seats[side] = id;
      isNewGame = true;
      score = { red: 0, blue: 0 };
      attempt(match.give(side, id));
    }
    const before = present;
    present = sides.filter((side) => ids.includes(seats[side]));
    if (present.length === before.length && !isNewGame) return;
    serve(present.length === 2 ? "Get ready" : waiting, present[0] ?? "red");
  }

  match.on("entered", ({ subject, other }) => {
    if (!inPlay || subject?.name !== "puck") return;
    const loser = other?.name === "red goal" ? "red" : "blue";
    const scorer = opposite[loser];
    if (present.length < 2) return serve(waiting, present[0] ?? "red"); // Only practice.
    const name = scorer === "red" ? "Red" : "Blue";
    if (++score[scorer] === pointsToWin) serve(`${name} wins!`, loser, 4);
    else serve(`${name} scores`, loser);
  });

  // A puck that nobody strikes goes to the other side, so that no game can get stuck.
  match.on("snapshot", (world) => {
    const puck = findBody(world, "puck");
    if (!puck || !inPlay || present.length < 2) return;
    if (Math.hypot(puck.velocity.x, puck.velocity.y) > slowSpeed) movedAt = world.tick;
    const isIdle = world.tick - movedAt > maxIdleTime * world.structure.tickRate;
    if (isIdle) serve("Too slow", puck.position.y < 0 ? "blue" : "red");
  });

  // What the referee owns, no player can touch. The table stays frozen until everything has an owner.
  for (const body of ["puck", ...sides.filter((side) => !seats[side])]) attempt(match.give(body, match.me));
  seatPlayers();
  attempt(match.setRules({ frozen: false }));
  match.on("change", seatPlayers);
}

/** Opens the server's main room to pairs of players. @param {string} address @param {string} hostToken */
export async function openMatches(address, hostToken) {
  const lobby = await connect(address, { hostToken });
  await lobby.setRules({ seats: 2, matches: 500, playersBuild: false, frozen: true });
  const refereed = new Set();

  /** @param {string} room */
  async function attend(room) {
    refereed.add(room);
    try {
      const match = await connect(address, {
        room,
        hostToken,
        name: "Referee",
        subscription: { zones: true, people: true },
      });
      referee(match);
      await new Promise((resolve) => match.on("link", ({ state }) => state === "ended" && resolve(state)));
    } finally {
      refereed.delete(room);
    }
  }

  async function attendNewMatches() {
    for (const { name } of await lobby.rooms())
      if (name.startsWith("main#") && !refereed.has(name)) attempt(attend(name));
  }
  setInterval(() => attempt(attendNewMatches()), lookInterval);
}
