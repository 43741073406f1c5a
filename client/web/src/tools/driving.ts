import type { Drive } from "tautline/structure";
import { leftOf, length, right, roundBelow, scale, sub, unit, zero, type Vec } from "tautline/vec";
import { drivenBy, pathOf, usualFrequency } from "../drives";
import { writeNumber } from "../numbers";
import { inMetres, paintFigure } from "../view/dimensions";
import type { Pen } from "../view/pen";
import { pickBody } from "../view/picking";
import { newBody, radiusOf, sketching } from "./shapes";
import { discAt, snapPoint, toMetres } from "./snapping";
import type { Disc } from "./survey";
import type { Bench, Stroke, Tool } from "./tool";

const usualPixels = 50;

/** m. It suits the view. */
export const usualAmplitude = (pixelsPerMetre: number): number => roundBelow(usualPixels / pixelsPerMetre);

/** The pointer marks the end of the body's swing, or the centre of its circle. */
function driveFrom(bench: Bench, origin: Vec, pull = zero): Drive {
  const { choices, camera } = bench;
  const snapped = length(pull) > toMetres(bench, 8) ? snapPoint(bench, pull)(zero) : zero;
  const drawn = length(snapped) > 0 ? snapped : scale(right, usualAmplitude(camera.pixelsPerMetre));
  const typed = choices.typed("drive", "amplitude");
  const arm = typed === undefined ? drawn : scale(unit(drawn), typed);
  const cosine = sub(zero, arm);
  const frequency = choices.typed("drive", "frequency") ?? usualFrequency;
  return {
    origin,
    frequency,
    ...(choices.isOn("roundDrives") ? { sine: leftOf(cosine), cosine } : { sine: arm, cosine: zero }),
  };
}

const paintSize = (pen: Pen, { sine, frequency }: Drive, point: Vec): void =>
  paintFigure(pen, `± ${inMetres(length(sine))} · ${writeNumber(frequency)} Hz`, point);

/** Gives a drive to a body that is there already, or on its way. */
function driving(bench: Bench, disc: Disc, start: Vec): Stroke {
  const { workshop, editor, room } = bench;
  const paintPath = (pen: Pen, drive: Drive): void => pen.lines([pathOf(drive)]).stroke(pen.palette.accent, 2);
  const originNow = (): Vec | undefined =>
    typeof disc.id === "number" ? bench.world.structure.body(disc.id)?.drive?.origin : undefined;
  return {
    paint(pen, point) {
      const drive = driveFrom(bench, originNow() ?? disc.position, sub(point, start));
      paintPath(pen, drive);
      paintSize(pen, drive, point);
    },
    finish(point) {
      const drive = driveFrom(bench, originNow() ?? disc.position, sub(point, start));
      let id: number | undefined;
      void workshop.submit({
        plan: () => drive,
        needs: Promise.resolve(disc.id).then((known) => (id = known)),
        isRelative: true,
        paint: (pen) => pen.faded(0.5, () => paintPath(pen, drive)),
        async send() {
          const body = id === undefined ? undefined : room.newest?.structure.body(id);
          // Only a body that is driven has left its place, which a snapshot would round.
          const fields = body?.drive
            ? drivenBy({ ...drive, origin: body.drive.origin })
            : { drive: drivenBy(drive).drive };
          return id === undefined ? [] : editor.change({ kind: "body", id }, fields);
        },
      });
      return true;
    },
  };
}

export const drive: Tool = {
  name: "Drive",
  icon: "drive",
  key: "d",
  hint: "Drag from a peg, or from empty space, as far as it should go to and fro.",
  needs: "build",
  options: {
    fork: {
      caption: "Path",
      name: "roundDrives",
      ways: [
        ["Line", false],
        ["Circle", true],
      ],
    },
    measures: [
      ["drive", "amplitude"],
      ["drive", "frequency"],
    ],
  },
  target: ({ world, reach }, point) => pickBody(world, point, reach),
  begin(bench, start) {
    const disc = discAt(bench, start);
    if (disc?.fixed) return driving(bench, disc, start);
    if (disc) return { finish: () => bench.room.refused.emit("only a fixed body, such as a peg, can be driven") };
    const peg = newBody(bench, "peg", snapPoint(bench, start)(), radiusOf(bench, "peg"));
    return sketching(
      bench,
      start,
      (point = start) => {
        const body = { ...peg, drive: driveFrom(bench, peg.position, sub(point, start)) };
        return () => ({ bodies: [body] });
      },
      (pen, { bodies: [{ drive }] = [] }, point) => drive && paintSize(pen, drive, point),
    );
  },
};
