import { roomCodes } from "./codes";
import { perTab } from "./memory";
import { hostToken, splitOffToken } from "./token";

// The fragment is never sent to a server or a proxy: #room=NAME&host=TOKEN, or #watch for a spectator.
// A room's code goes before it, as ?code=CODE.

export const mainRoom = "main";

export interface Address {
  room: string;
  spectator: boolean;
}

function fragmentFor({ room, spectator }: Address): string {
  const parts = [room === mainRoom ? "" : `room=${encodeURIComponent(room)}`, spectator ? "watch" : ""].filter(Boolean);
  return parts.length > 0 ? `#${parts.join("&")}` : "";
}

/** Puts the address in the address bar, without a step in the browser's history. */
export function showAddress(address: Address): void {
  const others = location.search
    .slice(1)
    .split("&")
    .filter((part) => part !== "" && !part.startsWith("code="));
  const query = others.length > 0 ? `?${others.join("&")}` : "";
  history.replaceState(null, "", location.pathname + query + fragmentFor(address));
  perTab.set("room", address.room);
}

/** Also moves any token or code from the address bar, which may be on a projector or get copied, to the tab's memory. */
export function takeAddress(): Address {
  const { readings, rest } = splitOffToken(location.hash);
  const fragment = new URLSearchParams(rest);
  // A new host link, opened over an old one, leads back to the room that the tab was in.
  const before = readings.length > 0 && hostToken.value !== "" ? perTab.get("room") : undefined;
  const address = { room: fragment.get("room") || before || mainRoom, spectator: fragment.has("watch") };
  if (readings.length > 0) hostToken.set(readings);
  const code = new URLSearchParams(location.search).get("code") ?? fragment.get("code");
  if (code) roomCodes.set(address.room, code);
  showAddress(address);
  return address;
}

export function goTo(address: Address): void {
  location.hash = fragmentFor(address);
}

/** `siteAddress` is the server's word on where others find it, which matters if this page is on its own machine. */
export function joinLink(siteAddress: string, address: Address, code = ""): string {
  const query = code === "" ? "" : `?code=${encodeURIComponent(code)}`;
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return (isLocal && siteAddress ? siteAddress : location.origin + location.pathname) + query + fragmentFor(address);
}
