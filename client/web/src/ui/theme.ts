import { Signal } from "tautline/signal";
import { lasting } from "../memory";
import { dark, light, type Palette } from "../view/palette";

/** Light or dark: the system's, unless the user has chosen. */
export class Theme {
  readonly changed = new Signal();
  isDark = false;
  private readonly system = matchMedia("(prefers-color-scheme: dark)");

  constructor() {
    this.system.addEventListener("change", () => this.apply());
    this.apply();
  }

  get palette(): Palette {
    return this.isDark ? dark : light;
  }

  choose(isDark: boolean): void {
    lasting.set("theme", isDark === this.system.matches ? "" : isDark ? "dark" : "light");
    this.apply();
  }

  private apply(): void {
    const chosen = lasting.get("theme");
    this.isDark = chosen ? chosen === "dark" : this.system.matches;
    document.documentElement.dataset.theme = this.isDark ? "dark" : "light";
    this.changed.emit();
  }
}
