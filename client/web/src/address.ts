import { perTab } from "./memory";

// The fragment is never sent to a server or a proxy: #room=NAME&host=TOKEN, or #watch for a spectator.

export const mainRoom = "main";

export interface Address {
  room: string;
  spectator: boolean;
}

export function fragmentFor({ room, spectator }: Address): string {
  const parts = [room === mainRoom ? "" : `room=${encodeURIComponent(room)}`, spectator ? "watch" : ""].filter(Boolean);
  return parts.length > 0 ? `#${parts.join("&")}` : "";
}

/** Also moves any token from the address bar, which may be on a projector or get copied, to the tab's memory. */
export function takeAddress(): Address {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const address = { room: fragment.get("room") || mainRoom, spectator: fragment.has("watch") };
  const token = fragment.get("host");
  if (token !== null) {
    perTab.set("token", token);
    history.replaceState(null, "", location.pathname + location.search + fragmentFor(address));
  }
  return address;
}

export function goTo(address: Address): void {
  location.hash = fragmentFor(address);
}

/** Beside the page, so that a proxy's prefix is kept. */
export function socketUrl(): string {
  return new URL("ws", location.href).href.replace(/^http/, "ws");
}

/** `siteAddress` is the server's word on where others find it, which matters if this page is on its own machine. */
export function joinLink(siteAddress: string, address: Address): string {
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  return (isLocal && siteAddress ? siteAddress : location.origin + location.pathname) + fragmentFor(address);
}
