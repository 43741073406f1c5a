import { DrawnPoint } from "./drawn-point.js";
import { fly, weightOf, type Act } from "./flight.js";
import type { Body, Structure } from "./structure.js";
import { maxGuessTime, Surroundings } from "./surroundings.js";
import { add, clamp, distance, isSame, length, scale, sub, zero, type Vec } from "./vec.js";
import { motionAt, type Motion, type World } from "./world.js";

// As in the C++ SDK's Guess, which says why. Times are in seconds.
const maxInputs = 512;
const leadSmoothing = 0.2;
const correctionTime = 0.08;
const minRejoinTime = 0.25;
const rejoinLeads = 4;

/** What a frame's guesses need to know besides its world. */
export interface GuessTerms {
  readonly now: number;

  /** Of the newest snapshot. */
  readonly clockSpeed: number;

  /** World time between snapshots. */
  readonly interval: number;

  /** N, of this person's hand; 0 for no cap. */
  readonly maxForce: number;

  /** World time by which the frame has run straight on from the newest snapshot. */
  readonly overrun: number;
}

interface Input extends Act {
  readonly ticket: number;
  applied?: number;
  isFlown?: boolean;
}

const isPush = ({ kind }: Act): boolean => kind === "push";

/** Takes back as much of a body's running straight on as went through a barrier. False if none did. */
function stopShort(world: World, index: number, overrun: number): boolean {
  if (overrun <= 0) return false;
  const place = ({ x, y }: Vec): void => world.motions.set([x, y], 4 * index);
  const { position: straight, velocity } = motionAt(world, index);
  const run = scale(velocity, overrun);
  const heard = sub(straight, run);
  place(heard);
  const reached = new Surroundings(world, index, length(run)).slide(heard, straight);
  place(reached);
  return !isSame(reached, straight);
}

/** One body, drawn ahead of the others by the time that this person's acts take to show, so that they show at once. */
export class Guess {
  private readonly epoch: number;
  private readonly placements: number;
  private readonly drawn: DrawnPoint;
  private inputs: Input[] = [];
  private lead = 0;
  private knowsLead = false;
  private hasNews = false;
  private isAhead = true;
  private own: Motion;
  private offset = zero;
  private rejoinTime = minRejoinTime;
  private time: number;

  /** `world` is what is drawn at `drawnAt`, and has the body. */
  constructor(
    world: World,
    readonly body: number,
    private drawnAt: number,
  ) {
    const index = world.structure.indexOf(body);
    this.epoch = world.epoch;
    this.placements = world.structure.bodies[index].placements;
    this.own = motionAt(world, index);
    this.drawn = new DrawnPoint(this.own.position);
    this.time = world.time;
  }

  get isHeld(): boolean {
    return this.inputs.filter((input) => !isPush(input)).pop()?.kind === "grab";
  }

  /** The act's time is the time drawn when it was sent. */
  add(ticket: number, act: Act): void {
    if (this.inputs.length === 0) this.knowsLead = false;
    if (this.inputs.length === maxInputs) this.inputs.shift();
    this.inputs.push({ ...act, ticket });
    this.isAhead = true;
  }

  /** `applied` is the world time at which the server applied it, if it did. Ignores others' tickets. */
  hearAnswer(ticket: number, applied: number | undefined): void {
    const input = this.inputs.find((each) => each.ticket === ticket);
    if (!input) return;
    if (applied !== undefined) {
      input.applied = applied;
      this.lead += (this.knowsLead ? leadSmoothing : 1) * (clamp(applied - input.time, 0, maxGuessTime) - this.lead);
      this.knowsLead = true;
    } else if (isPush(input) && this.inputs.length > 1) {
      this.inputs = this.inputs.filter((each) => each !== input);
      this.hasNews = true;
    } else {
      this.giveUp();
    }
  }

  /** Forgets the acts, and goes back to the server's path. */
  giveUp(): void {
    if (this.inputs.length === 0) return;
    this.inputs = [];
    this.lead = 0;
    this.rejoinTime = minRejoinTime;
  }

  /** Moves the body in `world`, whose motions must be the caller's own. False once the guess is over. */
  draw(world: World, { now, clockSpeed, interval, maxForce, overrun }: GuessTerms): boolean {
    const { structure } = world;
    const body = structure.body(this.body);
    if (world.epoch !== this.epoch || !body || body.fixed || body.placements !== this.placements) return false;
    const index = structure.indexOf(body.id);
    const isStoppedShort = stopShort(world, index, overrun);
    const truth = motionAt(world, index);
    if (clockSpeed === 0) this.giveUp();

    const newActs = this.takeNewActs();
    const elapsed = clamp(world.time - this.time, 0, maxGuessTime);
    const waited = Math.max(now - this.drawnAt, 0);
    [this.time, this.drawnAt] = [world.time, now];
    const around = new Surroundings(world, index, this.rangeFrom(truth, structure, body, elapsed));
    const flight = { structure, body, around, maxForce };

    this.dropShown(world.time, interval);
    const leadBefore = this.lead;
    const left = this.fade(waited, clockSpeed);
    const reckons = this.mustReckon();
    this.hasNews = false;

    const ownElapsed = Math.max(elapsed + this.lead - leadBefore, 0);
    const ahead = reckons ? 0 : Math.max(this.lead - ownElapsed, 0);
    const flown = this.isAhead ? fly(flight, this.own, newActs, ownElapsed, ahead) : truth;
    const own = (this.own = reckons ? flown : fly(flight, truth, this.actsAfter(world.time), this.lead, 0));
    this.isAhead = this.inputs.length > 0 || this.lead > 0;

    const wanted = add(own.position, scale(sub(add(this.offset, flown.position), own.position), left));
    if (!this.drawn.move(around, wanted, own.position, truth.position, Math.min(waited / minRejoinTime, 1)))
      this.rejoinTime = Math.max(this.rejoinTime, minRejoinTime);
    const { position } = this.drawn;
    this.offset = sub(position, own.position);
    world.motions.set([position.x, position.y, own.velocity.x, own.velocity.y], 4 * index);
    return this.inputs.length > 0 || this.rejoinTime > 0 || isStoppedShort;
  }

  /** What has been done since the frame before, and the hand as it was then. */
  private takeNewActs(): Act[] {
    const acts = this.inputs.filter((input) => !(input.isFlown && isPush(input)));
    for (const input of acts) input.isFlown = true;
    return acts.map((act) => ({ ...act, time: act.time - this.time }));
  }

  /** What the server will do from the frame at `time` on. */
  private actsAfter(time: number): Act[] {
    return this.inputs
      .filter((input) => !(isPush(input) && (input.applied ?? Infinity) < time))
      .map((act) => ({ ...act, time: act.time + this.lead - time }));
  }

  private dropShown(time: number, interval: number): void {
    const isShown = (input: Input): boolean =>
      time >= (input.applied === undefined ? input.time + maxGuessTime : input.applied + interval);
    let hand = 0;
    for (const input of this.inputs.filter(isShown)) {
      this.knowsLead = true;
      if (isPush(input)) this.hasNews = true;
      else hand = input.ticket;
    }
    this.inputs = this.inputs.filter((input) =>
      isPush(input) ? !isShown(input) : input.ticket > hand || (input.ticket === hand && input.kind === "grab"),
    );
  }

  /** Whether the body must fly on by itself, since it is not known which of the acts the frames show. */
  private mustReckon(): boolean {
    return !this.hasNews && this.inputs.length > 0 && (!this.knowsLead || this.inputs.some(isPush));
  }

  /** m within which this frame's flights stay, but for a spring's work. */
  private rangeFrom(truth: Motion, structure: Structure, body: Body, elapsed: number): number {
    const { own, drawn } = this;
    const span = this.lead + elapsed;
    let far = Math.max(
      distance(own.position, truth.position) + length(this.offset),
      distance(drawn.position, truth.position),
    );
    let speed = length(truth.velocity) + length(own.velocity) + length(weightOf(structure, body)) * span;
    for (const { kind, vector } of this.inputs) {
      if (kind === "push") speed += length(vector) / body.mass;
      if (kind === "grab") far = Math.max(far, distance(vector, truth.position));
    }
    return far + speed * span + body.radius;
  }

  /** Shortens the lead once all acts show. Returns the share of the offset that is left after `waited`. */
  private fade(waited: number, clockSpeed: number): number {
    if (this.inputs.length > 0) {
      this.rejoinTime = Math.max(minRejoinTime, (rejoinLeads * this.lead) / clockSpeed);
      return this.mustReckon() ? 1 : Math.exp(-waited / correctionTime);
    }
    const left = this.rejoinTime > waited ? 1 - waited / this.rejoinTime : 0;
    this.rejoinTime *= left;
    this.lead *= left;
    return left;
  }
}
