import { Signal } from "tautline/signal";
import type { PartId } from "tautline/structure";
import type { Vec } from "tautline/vec";
import type { World } from "tautline/world";
import type { Room } from "./room";
import { gather, idsOf, includes } from "./parts";
import { Choices } from "./tools/choices";
import { Editor } from "./tools/editor";
import { eraseParts } from "./tools/erasing";
import { Gestures } from "./tools/gestures";
import { flick } from "./tools/play";
import { withWholeRopes } from "./ropes";
import { select } from "./tools/select";
import { mayUse, type Bench, type Grip, type Overlay, type Stroke, type Tool } from "./tools/tool";
import { Workshop } from "./tools/workshop";
import { element } from "./ui/dom";
import type { Theme } from "./ui/theme";
import { Camera } from "./view/camera";
import { regionToShow } from "./view/extent";
import { paintHalos } from "./view/halos";
import { Layers, type LayerName } from "./view/layers";
import { LabelPainter } from "./view/paint-labels";
import { PeoplePainter } from "./view/paint-people";
import { paintGrid, paintWorld } from "./view/paint-world";
import { Pen } from "./view/pen";

// In CSS pixels.
const fitMargin = 40;
const footroom = 40;
const mouseReach = 8;
const fingerReach = 20;

const pointingInterval = 0.05; // s

/** The canvas: it draws the room's world each frame, and gives presses to the chosen tool. */
export class Stage {
  readonly canvas = element("canvas", { ariaLabel: "The world" });
  readonly camera = new Camera(fitMargin, footroom);
  readonly layers = new Layers();
  readonly editor: Editor;
  readonly workshop: Workshop;
  readonly choices = new Choices();
  readonly overlays: Overlay[] = [];
  selection: readonly PartId[] = [];

  /** As it was last drawn. */
  world?: World;

  /** The tool, the selection or the layers. */
  readonly changed = new Signal();
  readonly wantsInspector = new Signal();
  readonly newScene = new Signal();

  /** The tool has done what its hint asks for. */
  readonly toolUsed = new Signal<Tool>();

  private wantedTool = flick;
  private latest?: { tool: Tool; stroke?: Stroke };
  private grip: Grip = { byFinger: false, withShift: false };
  private readonly pen: Pen;
  private readonly gestures: Gestures;
  private readonly labels = new LabelPainter();
  private readonly people = new PeoplePainter();
  private epoch = 0;
  private fittedScene?: bigint;
  private pointed = { at: "", time: 0 };

  constructor(
    private readonly room: Room,
    private readonly theme: Theme,
  ) {
    this.workshop = new Workshop(room);
    this.editor = new Editor(room, this.workshop);
    this.pen = new Pen(this.canvas, this.camera, theme.palette);
    this.gestures = new Gestures(this.canvas, this.camera, {
      begin: (point, grip) => {
        this.grip = grip;
        const { bench } = this;
        if (!bench) return undefined;
        for (const overlay of this.overlays) {
          const own = overlay.begin?.(bench, point);
          if (own) return own;
        }
        this.latest = { tool: this.tool, stroke: this.tool.begin(bench, point) };
        return this.latest.stroke;
      },
      tapOnNothing: () => this.select([]),
      succeeded: (stroke) => stroke === this.latest?.stroke && this.toolUsed.emit(this.tool),
    });
    new ResizeObserver(([{ contentRect }]) => {
      this.camera.resize({ x: Math.max(contentRect.width, 1), y: Math.max(contentRect.height, 1) });
      this.draw(); // Or the old picture would show stretched for a frame.
    }).observe(this.canvas);

    room.entered.listen(() => {
      this.world = undefined;
      this.fittedScene = undefined;
    });
    room.newEpoch.listen((first) => this.beginEpoch(first));
    room.changed.listen(() => {
      this.fitNewScene();
      const left = room.newest ? idsOf(gather(room.newest.structure, this.selection)) : this.selection;
      if (left.length < this.selection.length) this.select(left);
      const { tool, stroke } = this.latest ?? {};
      const isBarred = !!tool && (!mayUse(tool, room) || room.link.state !== "live");
      if (isBarred && stroke && stroke === this.gestures.active?.stroke) this.gestures.cancel();
    });
    const frame = (): void => {
      requestAnimationFrame(frame);
      this.draw();
    };
    requestAnimationFrame(frame);
  }

  /** The one that was chosen, while the room allows it. */
  get tool(): Tool {
    return [this.wantedTool, flick].find((tool) => mayUse(tool, this.room)) ?? select;
  }

  /** What the tools work on, once there is a world. */
  get bench(): Bench | undefined {
    return this.world && this.benchFor(this.world);
  }

  /** Where the pointer is in the world, if it is over it. */
  get pointer(): Vec | undefined {
    return this.gestures.hover && this.camera.toWorld(this.gestures.hover);
  }

  get isInStroke(): boolean {
    return !!this.gestures.active?.stroke;
  }

  choose(tool: Tool): void {
    this.gestures.cancel();
    this.wantedTool = tool;
    this.workshop.survey.rest();
    this.changed.emit();
  }

  /** What is selected, if that is one part. */
  get selected(): PartId | undefined {
    return this.selection.length === 1 ? this.selection[0] : undefined;
  }

  select(parts: readonly PartId[]): void {
    this.selection = parts;
    this.changed.emit();
  }

  eraseSelection(): void {
    const { bench } = this;
    if (bench) eraseParts(bench, this.selection);
    this.select([]);
  }

  show(layer: LayerName, shown: boolean): void {
    this.layers.shown[shown ? "add" : "delete"](layer);
    this.layers.reset();
    this.room.gauges.want("layers", { tensions: this.layers.shown.has("tension") });
    this.changed.emit();
  }

  fit(): void {
    if (this.world) this.camera.fit(regionToShow(this.world));
  }

  /** Breaks off any stroke, or else drops the selection. False if there was neither. */
  escape(): boolean {
    if (this.gestures.active) this.gestures.cancel();
    else if (this.selection.length > 0) this.select([]);
    else return false;
    return true;
  }

  private beginEpoch({ epoch }: World): void {
    this.layers.reset();
    this.gestures.cancel();
    if (epoch <= this.epoch) this.fittedScene = undefined; // A server that stores nothing has started again.
    this.epoch = epoch;
  }

  /** A reset or a rewind leaves the view alone. Another scene's first snapshot may come before or after word of it. */
  private fitNewScene(): void {
    const { newest, info } = this.room;
    if (!newest || info.sceneEpoch === this.fittedScene || newest.epoch < info.sceneEpoch) return;
    this.fittedScene = info.sceneEpoch;
    this.camera.fit(regionToShow(newest));
    this.choices.forgetMeasures();
    this.select([]);
    this.newScene.emit();
  }

  private benchFor(first: World): Bench {
    const drawn = (): World => this.world ?? first;
    const selection = (): readonly PartId[] => this.selection;
    return {
      room: this.room,
      editor: this.editor,
      workshop: this.workshop,
      choices: this.choices,
      camera: this.camera,
      grip: this.grip,
      get selection() {
        return selection();
      },
      get world() {
        return drawn();
      },
      reach: (this.grip.byFinger ? fingerReach : mouseReach) / this.camera.pixelsPerMetre,
      select: (parts, open) => {
        this.select(parts);
        if (open) this.wantsInspector.emit();
      },
    };
  }

  private draw(): void {
    const { pen, layers, room, selection, selected } = this;
    const now = performance.now() / 1000;
    const frame = room.sample(now);
    this.world = frame?.drawn;
    pen.palette = this.theme.palette;
    pen.clear();
    if (!frame) return;
    const world = frame.drawn;

    const chosen = selected?.kind === "body" ? selected.id : undefined;
    if (layers.shown.has("grid")) paintGrid(pen);
    layers.paintBehind(pen, world, chosen);
    paintWorld(pen, world, { tint: layers.tint(room.gauges.tensions, world.time, pen.palette.quiet) });
    this.labels.paint(pen, world.structure.labels, room.info);
    layers.paintInFront(pen, world, chosen);
    paintHalos(pen, world, selection, pen.palette.accent);
    this.workshop.paint(pen, world);
    for (const overlay of this.overlays) overlay.paint(pen, world, frame.served);
    this.people.paint(pen, world, room, now);
    this.drawTool(world);
    this.tellPointer(this.pointer, now);
  }

  /** The stroke that is under way, and what a press would do. */
  private drawTool(world: World): void {
    const { pen, tool, pointer } = this;
    const { active } = this.gestures;
    const bench = this.benchFor(world);
    const builds = tool.needs === "build";
    const target = pointer && (!active || builds) ? tool.target?.(bench, pointer) : undefined;
    if (target && !includes(this.selection, target)) {
      const parts = tool.takesWholeRopes ? withWholeRopes(world.structure, [target]) : [target];
      paintHalos(pen, world, parts, pen.palette.quiet);
    }
    if (pointer && !active) tool.preview?.(pen, bench, pointer);
    active?.stroke?.paint?.(pen, active.point);
    const idle = tool === select && this.room.mayBuild ? "default" : "grab";
    this.canvas.style.cursor = builds ? "crosshair" : active ? "grabbing" : target ? "pointer" : idle;
  }

  private tellPointer(pointer: Vec | undefined, now: number): void {
    const at = pointer ? `${pointer.x} ${pointer.y}` : "";
    if (at === this.pointed.at || now - this.pointed.time < pointingInterval) return;
    this.pointed = { at, time: now };
    this.room.point(pointer);
  }
}
