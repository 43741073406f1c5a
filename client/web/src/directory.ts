import { create, ServerStatusSchema, type RoomStatus, type ServerStatus } from "tautline/protocol";
import { statusIn } from "tautline/verbs";
import type { Room } from "./room";

const refreshInterval = 2000; // ms

/** The server's rooms and, for a host, who is in each and who has been removed. It asks only while it is looked at. */
export class Directory {
  status = create(ServerStatusSchema);
  private nextRefresh = 0;
  private isAsking = false;

  constructor(private readonly room: Room) {
    room.entered.listen(() => this.outdate());
  }

  /** In the order that people count in, with "Group 2" before "Group 10". */
  get rooms(): RoomStatus[] {
    return [...this.status.rooms].sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  }

  get otherRooms(): RoomStatus[] {
    return this.rooms.filter(({ name }) => name !== this.room.address.room);
  }

  /** Call after a change, so that the next look shows it. */
  outdate(): void {
    this.nextRefresh = 0;
  }

  /** Call often while it is on show. */
  look(): void {
    if (this.isAsking || performance.now() < this.nextRefresh || this.room.link.state !== "live") return;
    this.nextRefresh = performance.now() + refreshInterval;
    this.isAsking = true;
    // A failure leaves the old list, and the notice of the broken connection says why.
    void this.fetch()
      .catch(() => undefined)
      .then(() => (this.isAsking = false));
  }

  async fetch(): Promise<ServerStatus> {
    const answer = await this.room.ask({ case: this.room.isHost ? "getStatus" : "listRooms", value: {} });
    return (this.status = statusIn(answer));
  }
}
