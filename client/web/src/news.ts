import { Role } from "tautline/protocol";
import type { Room } from "./room";
import { allRules, frozenRule, rulesInForce, type Rule } from "./rules";
import { countOf, quoted } from "./text";

/** What the hosts have decided that bears on this player. */
interface Lot {
  rules: Map<Rule, number>;
  isMuted: boolean;
  bodies: Map<number, string>;
}

/** The names of the bodies that a host has given to this person, by id. */
export function ownBodies({ info, me, newest }: Room): Map<number, string> {
  const own = info.owners.filter(({ person }) => person === me.id);
  const bodies = own.flatMap(({ body }) => newest?.structure.body(Number(body)) ?? []);
  return new Map(bodies.map(({ id, name }) => [id, name]));
}

export const bodiesInWords = (names: string[]): string =>
  names.length === 1 && names[0] !== "" ? quoted(names[0]) : countOf(names.length, "body", "bodies");

function newsOfRules(before: Lot["rules"], after: Lot["rules"]): string[] {
  return allRules.flatMap((rule) => {
    const value = after.get(rule);
    if (value === before.get(rule)) return [];
    if (value === undefined) return [rule.lifted];
    return rule === frozenRule ? [] : [rule.imposed(value)]; // That one has a standing notice.
  });
}

function newsOfBodies(before: Lot["bodies"], after: Lot["bodies"]): string[] {
  const onlyIn = (these: Lot["bodies"], others: Lot["bodies"]): string[] =>
    [...these].filter(([id]) => !others.has(id)).map(([, name]) => name);
  const [gained, lost] = [onlyIn(after, before), onlyIn(before, after)];
  return [
    ...(gained.length > 0 ? [`The host has given you ${bodiesInWords(gained)}.`] : []),
    ...(lost.length > 0 ? [`You no longer have ${bodiesInWords(lost)} to yourself.`] : []),
  ];
}

/** Tells a player when a rule changes, when they are muted, and when a body is given to them or taken back. */
export function tellOfChanges(room: Room): void {
  let known: Lot | undefined;
  room.entered.listen(() => (known = undefined));
  room.changed.listen(() => {
    if (room.me.role !== Role.PLAYER || room.link.state !== "live" || !room.info.rules) return;
    const lot = { rules: rulesInForce(room.info.rules), isMuted: room.me.muted, bodies: ownBodies(room) };
    const before = known ?? { ...lot, bodies: new Map<number, string>() };
    known = lot;
    const news = [...newsOfRules(before.rules, lot.rules), ...newsOfBodies(before.bodies, lot.bodies)];
    if (lot.isMuted !== before.isMuted) {
      news.push(lot.isMuted ? "The host has muted you." : "You may send messages again.");
    }
    if (news.length > 0) room.told.emit(news.join(" "));
  });
}
