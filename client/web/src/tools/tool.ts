import type { PartId } from "tautline/structure";
import type { Vec } from "tautline/vec";
import type { World } from "tautline/world";
import type { Room } from "../room";
import type { Camera } from "../view/camera";
import type { Pen } from "../view/pen";
import type { IconName } from "../ui/icons";
import type { Choices, Made, Measure, Solid, Switch } from "./choices";
import type { Editor } from "./editor";
import type { Workshop } from "./workshop";

/** How the latest press was made. */
export interface Grip {
  readonly byFinger: boolean;
  readonly withShift: boolean;
}

/** What a tool works on. */
export interface Bench {
  readonly room: Room;
  readonly editor: Editor;
  readonly workshop: Workshop;
  readonly choices: Choices;
  readonly camera: Camera;
  readonly grip: Grip;
  readonly selection: readonly PartId[];

  /** As it is drawn now. */
  readonly world: World;

  /** How far (m) from a thing a press may land, which is more for a finger. */
  readonly reach: number;
  select(parts: readonly PartId[], inspect?: boolean): void;
}

/** One press, from down to up. Points are in the world. */
export interface Stroke {
  /** For a press on what may be moving, where the hand slips: it takes a longer way to make a drag. */
  readonly forgivesSlips?: boolean;

  /** It wants only a tap, and leaves a drag to pan the view. */
  readonly pans?: boolean;

  /** Called only once it is a drag. */
  move?(point: Vec): void;

  /** `dragged` is false for a tap. Returns true if it did what the tool's hint asks for. */
  finish?(point: Vec, dragged: boolean): boolean | void;

  /** Called after `finish`, or in its place if the stroke is broken off. */
  end?(): void;
  paint?(pen: Pen, point: Vec): void;
}

/** A choice between two ways, each with the words on its button. */
export interface Fork {
  readonly caption: string;
  readonly name: Switch;
  readonly ways: readonly (readonly [words: string, isOn: boolean])[];
}

export interface Tool {
  readonly name: string;
  readonly icon: IconName;
  readonly key: string;
  readonly hint: string;
  readonly needs: "nothing" | "play" | "build";

  /** What a builder may choose for it. */
  readonly options?: {
    readonly fork?: Fork;
    readonly material?: Solid;
    readonly measures?: readonly (readonly [Made, Measure])[];
  };

  /** What a press here would act on. With `takesWholeRopes`, that stands for any rope that it is part of. */
  target?(bench: Bench, point: Vec): PartId | undefined;
  readonly takesWholeRopes?: boolean;

  /** Shows what a press here would make. */
  preview?(pen: Pen, bench: Bench, point: Vec): void;

  /** Without a stroke, dragging pans. */
  begin(bench: Bench, point: Vec): Stroke | undefined;
}

/** Something that lies over the world, such as a ruler. It is offered a press before the tool is. */
export interface Overlay {
  /** `served` is the same frame with no body drawn ahead, for whatever measures. */
  paint(pen: Pen, world: World, served: World): void;
  begin?(bench: Bench, point: Vec): Stroke | undefined;
}

export function mayUse({ needs }: Tool, room: Room): boolean {
  return needs === "nothing" || (needs === "play" ? room.mayPlay : room.mayBuild);
}
