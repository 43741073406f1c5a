import { Signal } from "tautline/signal";
import { lasting } from "../memory";
import { isPreset, presets, type Material, type Preset } from "./materials";

export type Solid = "ball" | "peg" | "wheel" | "wall";
export type Line = "string" | "rope" | "winch" | "rod" | "spring";
export type Made = Solid | Line | "arc" | "drive" | "zone";
export type Measure = "radius" | "length" | "angle" | "stiffness" | "to" | "speed" | "amplitude" | "frequency";

const usualPresets: Record<Solid, Preset> = { ball: "Steel", peg: "Neutral", wheel: "Wood", wall: "Neutral" };
const usualSwitches = {
  grid: true,
  touch: true,
  wraps: true,
  freeWheels: false,
  roundDrives: false,
  roundZones: false,
};

export type Switch = keyof typeof usualSwitches;

/** What a person has chosen for the building tools. The browser remembers the switches and the materials. */
export class Choices {
  readonly changed = new Signal();

  /** Stands in for Shift, which a phone lacks. */
  picksSeveral = false;

  /** They suit one scene's scale, so they do not last. */
  private readonly measures = new Map<string, number | undefined>();

  constructor() {
    addEventListener("storage", () => this.changed.emit()); // Another tab has chosen.
  }

  isOn(name: Switch): boolean {
    return (lasting.get(`build.${name}`) ?? String(usualSwitches[name])) === "true";
  }

  turn(name: Switch, on: boolean): void {
    this.remember(name, String(on));
  }

  pickSeveral(on: boolean): void {
    this.picksSeveral = on;
    this.changed.emit();
  }

  /** In SI units or degrees. Undefined leaves it to the hand, or to what suits. */
  typed(made: Made, measure: Measure): number | undefined {
    return this.measures.get(`${made} ${measure}`);
  }

  type(made: Made, measure: Measure, value: number | undefined): void {
    this.measures.set(`${made} ${measure}`, value);
    this.changed.emit();
  }

  forgetMeasures(): void {
    this.measures.clear();
    this.changed.emit();
  }

  /** Undefined for a material of one's own. */
  preset(solid: Solid): Preset | undefined {
    const name = lasting.get(`build.${solid}`);
    return name === "own" ? undefined : isPreset(name) ? name : usualPresets[solid];
  }

  choosePreset(solid: Solid, preset: Preset | undefined): void {
    this.remember(solid, preset ?? "own");
  }

  material(solid: Solid): Material {
    const preset = this.preset(solid);
    if (preset) return presets[preset];
    const own = (key: keyof Material, usual: number): number => {
      const value = Number(lasting.get(`build.${solid}.${key}`));
      return Number.isFinite(value) ? value : usual;
    };
    const { restitution, friction } = presets[usualPresets[solid]];
    const surface = { restitution: own("restitution", restitution), friction: own("friction", friction) };
    return solid === "ball" || solid === "wheel" ? { ...surface, mass: own("mass", 1) } : surface;
  }

  setOwn(solid: Solid, key: keyof Material, value: number): void {
    this.remember(`${solid}.${key}`, String(value));
  }

  private remember(key: string, value: string): void {
    lasting.set(`build.${key}`, value);
    this.changed.emit();
  }
}
