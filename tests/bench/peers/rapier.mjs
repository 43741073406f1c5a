#!/usr/bin/env node
// Rapier's WebAssembly SIMD build, with the command line and the tuning that peer.hpp describes.
// It reads plain JSON scenes without `ropes`, and trusts them to be valid.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { parseArgs } from "node:util";

const rapier = createRequire(import.meta.url)("@dimforge/rapier2d-simd-compat");

const setting = (name, fallback) => Number(process.env[name] ?? fallback);
const tuning = {
  steps: setting("PEER_STEPS", 1),
  sleep: setting("PEER_SLEEP", 1) !== 0,
  continuous: setting("PEER_CONTINUOUS", 0) !== 0,
};

const vector = ([x, y] = [0, 0]) => ({ x, y });

/** Mixes materials by Tautline's rule. */
function withMaterial(collider, restitution, friction) {
  return collider
    .setDensity(0)
    .setRestitution(restitution)
    .setFriction(friction)
    .setRestitutionCombineRule(rapier.CoefficientCombineRule.Min)
    .setFrictionCombineRule(rapier.CoefficientCombineRule.Min);
}

function addBody(world, { position, velocity = [0, 0], force, fixed, drive, ...traits }) {
  const { radius = 0.5, mass = 1, restitution = 0.5, friction = 0, drag = 0 } = traits;
  const kind = drive ? "kinematicVelocityBased" : fixed ? "fixed" : "dynamic";
  const description = rapier.RigidBodyDesc[kind]()
    .setTranslation(...position)
    .setLinvel(...velocity)
    .setLinearDamping(drag)
    .setAdditionalMassProperties(mass, vector(), 0)
    .lockRotations()
    .setCanSleep(tuning.sleep)
    .setCcdEnabled(tuning.continuous);
  const body = world.createRigidBody(description);
  if (radius > 0) world.createCollider(withMaterial(rapier.ColliderDesc.ball(radius), restitution, friction), body);
  if (force) body.addForce(vector(force), true);
  return body;
}

/** A string is a rope joint, and what has a stiffness is a spring joint. */
function addTie(world, a, b, { length, stiffness, damping = 0, ...tie }) {
  if (!a.isDynamic() && !b.isDynamic()) return;
  const offsets = [vector(tie.offset_a), vector(tie.offset_b)];
  const [from, to] = [a.translation(), b.translation()];
  length ??= Math.hypot(from.x + offsets[0].x - to.x - offsets[1].x, from.y + offsets[0].y - to.y - offsets[1].y);
  const joint =
    stiffness === undefined
      ? rapier.JointData.rope(length, ...offsets)
      : rapier.JointData.spring(length, stiffness, damping, ...offsets);
  world.createImpulseJoint(joint, a, b, true);
}

/** The steady velocity that takes a driven body to where it is due, in a step that starts at `time`. */
function stepVelocity({ frequency, sine = [0, 0], cosine = [0, 0], phase = 0 }, time, seconds) {
  const [from, to] = [time, time + seconds].map((when) => phase + 2 * Math.PI * frequency * when);
  const [bySine, byCosine] = [Math.sin(to) - Math.sin(from), Math.cos(to) - Math.cos(from)];
  return vector([0, 1].map((axis) => (sine[axis] * bySine + cosine[axis] * byCosine) / seconds));
}

function addWall(world, { a, b, restitution = 1, friction = 1 }) {
  world.createCollider(withMaterial(rapier.ColliderDesc.segment(vector(a), vector(b)), restitution, friction));
}

function stateOf([name, body]) {
  const [position, velocity] = [body.translation(), body.linvel()];
  return { name, position: [position.x, position.y], velocity: [velocity.x, velocity.y] };
}

function simulate({ gravity = [0, -9.81], tick_rate: rate = 60, ...parts }, ticks, every) {
  const { bodies = [], strings = [], springs = [], walls = [] } = parts;
  const world = new rapier.World(vector(gravity));
  const seconds = 1 / (rate * tuning.steps);
  world.timestep = seconds;
  const made = bodies.map((body) => [body.name ?? null, addBody(world, body)]);
  const named = new Map(made);
  for (const tie of [...strings, ...springs]) addTie(world, named.get(tie.a), named.get(tie.b), tie);
  for (const wall of walls) addWall(world, wall);
  const drives = bodies.flatMap(({ drive }, index) => (drive ? [[made[index][1], drive]] : []));

  for (let tick = 0; tick <= ticks; tick++) {
    for (let step = 0; tick > 0 && step < tuning.steps; step++) {
      const time = (tick - 1) / rate + step * seconds;
      for (const [body, drive] of drives) body.setLinvel(stepVelocity(drive, time, seconds), true);
      world.step();
    }
    if (tick % every !== 0 && tick !== ticks) continue;
    process.stdout.write(JSON.stringify({ tick, time: tick / rate, bodies: made.map(stateOf) }) + "\n");
  }
}

const flag = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { ticks: flag, every: flag, threads: flag },
});
await rapier.init();
simulate(JSON.parse(readFileSync(positionals[1], "utf8")), Number(values.ticks), Number(values.every ?? 1));
