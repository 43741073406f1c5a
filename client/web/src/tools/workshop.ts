import type { PartId } from "tautline/structure";
import type { World } from "tautline/world";
import type { Room } from "../room";
import type { Pen } from "../view/pen";
import type { WallShape } from "tautline/walls";
import { Survey, type Disc, type Plan } from "./survey";

const maxUnsentEdits = 32;

// In ms.
const maxReadingWait = 5000; // By then the page has given its connection up.
const maxShowingWait = 1500; // From the reply. What was undone at once may never show.

/** One edit, from the end of its stroke until the drawn world shows it. */
interface Edit<Planned> {
  readonly plan: Plan<Planned>;

  /** What must come first, such as the id of a ball that is itself on its way. */
  readonly needs?: Promise<unknown>;

  /** It starts from where parts are, so it waits until any earlier such edit shows. */
  readonly isRelative?: boolean;

  /** What other strokes may meanwhile snap and tie to. */
  readonly discs?: readonly Disc[];
  readonly wall?: WallShape;

  /** Draws its ghost. */
  paint?(pen: Pen, planned: Planned, world: World): void;

  /** Gives the parts that it made, changed or removed, and none if it was refused. */
  send(planned: Planned): Promise<readonly PartId[]>;
}

type Ghost = Pick<Edit<unknown>, "discs" | "wall"> & { paint(pen: Pen, world: World): void };

/** Sends the tools' edits in the order made, and stands in for each with a ghost, so that a slow link feels sound. */
export class Workshop {
  readonly survey: Survey;

  /** The keys of the parts whose removal is on its way. */
  readonly leaving = new Set<string>();

  private allSent: Promise<unknown> = Promise.resolve();
  private relativesShown: Promise<unknown> = Promise.resolve();
  private unsent = 0;
  private era = 0;
  private drawn?: World;
  private readonly ghosts = new Set<Ghost>();
  private readonly watches = new Set<() => void>();

  constructor(private readonly room: Room) {
    this.survey = new Survey(room);
    // An edit that is still unsent was meant for the world that has gone.
    const startAnew = (): void => {
      this.era++;
      this.ghosts.clear();
      this.leaving.clear();
    };
    room.entered.listen(startAnew);
    room.newEpoch.listen(startAnew);
  }

  get discs(): Disc[] {
    return [...this.ghosts].flatMap(({ discs }) => discs ?? []);
  }

  get walls(): WallShape[] {
    return [...this.ghosts].flatMap(({ wall }) => wall ?? []);
  }

  /** For what must not overtake the edits so far. False if by then it would land in another world, which it says. */
  async turn(): Promise<boolean> {
    const { era } = this;
    await this.allSent;
    return this.isStill(era);
  }

  /** Gives what `send` gave, once that shows. */
  submit<Planned>(edit: Edit<Planned>): Promise<readonly PartId[]> {
    if (this.unsent === maxUnsentEdits) {
      this.room.refused.emit("the server has yet to answer what you did before");
      return Promise.resolve([]);
    }
    const shown = this.carryOut(edit);
    if (edit.isRelative) this.relativesShown = shown;
    return shown;
  }

  /** Looks at each frame, and gives up after `patience` (ms). */
  until(holds: () => boolean, patience = maxReadingWait): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.watches.delete(watch);
        resolve();
      };
      const watch = (): void => void (holds() && end());
      const timer = setTimeout(end, patience);
      this.watches.add(watch);
      watch();
    });
  }

  paint(pen: Pen, world: World): void {
    this.drawn = world;
    for (const watch of this.watches) watch();
    for (const ghost of this.ghosts) ghost.paint(pen, world);
  }

  private isStill(era: number): boolean {
    if (era !== this.era) this.room.refused.emit("the world was replaced before your change could be sent");
    return era === this.era;
  }

  private async carryOut<Planned>(edit: Edit<Planned>): Promise<readonly PartId[]> {
    const { era, survey } = this;
    let planned = survey.estimate(edit.plan);
    const ghost: Ghost = { ...edit, paint: (pen, world) => edit.paint?.(pen, planned, world) };
    this.ghosts.add(ghost);
    this.unsent++;
    const sending = Promise.all([this.allSent, edit.needs, edit.isRelative && this.relativesShown]).then(async () => {
      this.unsent--;
      planned = await survey.settle(edit.plan, (holds) => this.until(holds));
      return { before: this.room.newest?.structure, answer: this.isStill(era) ? edit.send(planned) : [] };
    });
    this.allSent = sending.catch(() => undefined);
    try {
      const { before, answer } = await sending;
      const parts = await answer;
      const [first] = parts;
      // A structure keeps the very object of each part that has not changed.
      const shows = (): boolean => {
        const { drawn } = this;
        return (
          !!drawn &&
          drawn.structure.version > (before?.version ?? 0) &&
          drawn.structure.find(first) !== before?.find(first)
        );
      };
      if (first) await this.until(shows, maxShowingWait);
      return era === this.era ? parts : [];
    } finally {
      this.ghosts.delete(ghost);
    }
  }
}
