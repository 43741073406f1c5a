import { byId } from "tautline/commands";
import { Role, type Person } from "tautline/protocol";
import type { Directory } from "./directory";
import type { Room } from "./room";

// A host's ways to move people between rooms. Each rejects with the reason if it is refused.

export const refTo = ({ id }: Person) => byId(id);

/** Hosts stay where they are, and so do spectators, such as the projector. */
export const playersAmong = (people: Person[]): Person[] => people.filter(({ role }) => role === Role.PLAYER);

export async function send(room: Room, people: Person[], to: string): Promise<void> {
  await room.ask({ case: "sendToRoom", value: { people: people.map(refTo), room: to } });
}

function shuffled<Item>(items: Item[]): Item[] {
  return items
    .map((item) => ({ item, lot: Math.random() }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ item }) => item);
}

/** Deals this room's players at random into new copies of it. Earlier groups keep their rooms. Gives how many went. */
export async function deal(room: Room, directory: Directory, groups: number): Promise<number> {
  const from = { case: "copyOf", value: room.address.room } as const;
  const taken = new Set((await directory.fetch()).rooms.map(({ name }) => name));
  const made: string[] = [];
  try {
    for (let number = 1; made.length < groups; number++) {
      const name = `Group ${number}`;
      if (taken.has(name)) continue;
      await room.ask({ case: "createRoom", value: { name, from } });
      made.push(name);
    }
  } catch (error) {
    // Nobody has been sent to them, and half a set of groups is of no use.
    await Promise.allSettled(made.map((name) => room.ask({ case: "closeRoom", value: { name } })));
    throw error;
  }
  const players = shuffled(playersAmong(room.people));
  const share = (group: number): Person[] => players.filter((_, place) => place % groups === group);
  await Promise.all(made.map((name, group) => send(room, share(group), name)));
  return players.length;
}

/** Brings the players of all other rooms to this one, and gives how many. */
export async function gather(room: Room, directory: Directory): Promise<number> {
  await directory.fetch();
  const players = playersAmong(directory.otherRooms.flatMap(({ people }) => people));
  await send(room, players, room.address.room);
  return new Set(players.map(({ id }) => id)).size;
}
