import { newKey } from "tautline/platform";
import { lasting, perTab } from "./memory";

export interface Profile {
  name?: string;
  color?: number;
}

/**
 * Who this browser is, in every tab and on every visit. As a host it is another person than as a player, so that a
 * teacher can try the pupils' link beside their own.
 */
export class Identity {
  constructor(private readonly isHost: boolean) {}

  /** The secret by which the server knows the person. */
  get key(): string {
    const key = this.get("key") ?? newKey();
    this.set("key", key);
    return key;
  }

  get profile(): Profile {
    const color = this.get("color") ?? "";
    // A host starts with any name that the browser has already.
    return { name: this.get("name") ?? lasting.get("name"), color: /^\d{1,8}$/.test(color) ? +color : undefined };
  }

  /** It has no name, and has not declined in this tab to give one. */
  get isNew(): boolean {
    return this.profile.name === undefined && perTab.get("nameless") === undefined;
  }

  keep(profile: Profile): void {
    for (const [fact, value] of Object.entries(profile)) this.set(fact, String(value));
  }

  /** The server gives another colour at each arrival, so the first is kept. So is a host's name, apart from a player's. */
  keepFirst({ name, color }: Required<Profile>): void {
    if (this.profile.color === undefined) this.keep({ color });
    if (this.isHost && this.get("name") === undefined) this.keep({ name });
  }

  stayNameless(): void {
    perTab.set("nameless", "yes");
  }

  /** False if there was nothing to forget. */
  forgetProfile(): boolean {
    const { name, color } = this.profile;
    for (const place of [this.placeOf("name"), this.placeOf("color"), "name"]) lasting.remove(place);
    return name !== undefined || color !== undefined;
  }

  private placeOf(fact: string): string {
    return this.isHost ? `host.${fact}` : fact;
  }

  private get(fact: string): string | undefined {
    return lasting.get(this.placeOf(fact));
  }

  private set(fact: string, value: string): void {
    lasting.set(this.placeOf(fact), value);
  }
}
