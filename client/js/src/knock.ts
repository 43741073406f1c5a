// Firefox holds back a WebSocket for longer each time that one has failed to open, up to a minute, and no browser says
// why one failed. Plain requests have neither fault.

const patience = 5000; // ms
const forbidden = 403;
const upgradeRequired = 426;

export const noAnswer = "the server does not answer";

/** Asks by HTTP whether a WebSocket is worth opening. Gives the reason if it is not. */
export async function knock(socketUrl: string): Promise<string | undefined> {
  const door = new URL(socketUrl.replace(/^ws/, "http"));
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), patience);
  const asking = { headers: { "Tautline-Origin": door.origin }, cache: "no-store", signal: timeout.signal } as const;
  try {
    const answer = await fetch(door, asking).catch(() => undefined);
    const text = await answer?.text();
    if (answer?.status === upgradeRequired) return undefined;
    if (answer?.status === forbidden && text?.includes("--web-origin")) {
      return `the server refuses pages at this address; its host can allow them with --web-origin ${door.origin}`;
    }
    // A proxy may take nothing but WebSockets at their path. The page is known to have come through it.
    const page = await fetch(new URL(".", door), { ...asking, method: "HEAD" });
    return page.ok ? undefined : noAnswer;
  } catch {
    return noAnswer;
  } finally {
    clearTimeout(timer);
  }
}
