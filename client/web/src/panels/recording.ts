import type { Readings } from "../net/protocol";
import type { World } from "../net/world";

const maxRows = 12_000; // Ten minutes, at 20 snapshots a second.

const worldColumns = ["time_s", "kinetic_J", "potential_J", "total_J", "momentum_x_Ns", "momentum_y_Ns"] as const;
const bodyColumns = ["body_id", "x_m", "y_m", "vx_m_per_s", "vy_m_per_s", "speed_m_per_s"] as const;

export type Column = (typeof worldColumns)[number] | (typeof bodyColumns)[number];
type Row = Partial<Record<Column, number>> & { time_s: number };

/** The room's readings and the chosen body's motion, a row for each snapshot. */
export class Recording {
  /** Rises with every change. */
  version = 0;
  private rows: Row[] = [];

  addReadings({ time, kineticEnergy, potentialEnergy, momentum }: Readings): void {
    Object.assign(this.rowAt(time), {
      kinetic_J: kineticEnergy,
      potential_J: potentialEnergy,
      total_J: kineticEnergy + potentialEnergy,
      momentum_x_Ns: momentum?.x ?? 0,
      momentum_y_Ns: momentum?.y ?? 0,
    });
  }

  addBody(world: World, id: number): void {
    const index = world.structure.indexOf(id);
    if (index < 0) return;
    const [x, y, vx, vy] = world.motions.subarray(4 * index, 4 * index + 4);
    Object.assign(this.rowAt(world.time), {
      body_id: id,
      x_m: x,
      y_m: y,
      vx_m_per_s: vx,
      vy_m_per_s: vy,
      speed_m_per_s: Math.hypot(vx, vy),
    });
  }

  /** After a rewind the past still holds, and after a reset none of it is left. */
  forgetFrom(time: number): void {
    this.rows = this.rows.filter((row) => row.time_s < time);
    this.version++;
  }

  /** The times, and then each column, for the latest `seconds`. With `bodyId`, only that body's rows. */
  series(columns: Column[], seconds: number, bodyId?: number): [number[], ...number[][]] {
    const start = (this.rows[this.rows.length - 1]?.time_s ?? 0) - seconds;
    const rows = this.rows.filter(
      (row) => row.time_s >= start && columns[0] in row && (bodyId ?? row.body_id) === row.body_id,
    );
    return [rows.map((row) => row.time_s), ...columns.map((column) => rows.map((row) => row[column] ?? NaN))];
  }

  /** Numbers alone, so that nobody's name can act as a formula in a spreadsheet. */
  csv(): string {
    const columns = [...worldColumns, ...bodyColumns];
    const cell = (value?: number): string => (value === undefined ? "" : String(Number(value.toPrecision(12))));
    return [columns, ...this.rows.map((row) => columns.map((column) => cell(row[column])))]
      .map((cells) => `${cells.join(",")}\r\n`)
      .join("");
  }

  private rowAt(time: number): Row {
    const { rows } = this;
    this.version++;
    const same = rows.slice(-3).find((row) => Math.abs(row.time_s - time) < 1e-9);
    if (same) return same;
    while (rows.length > 0 && rows[rows.length - 1].time_s > time) rows.pop();
    if (rows.push({ time_s: time }) > maxRows) rows.shift();
    return rows[rows.length - 1];
  }
}
