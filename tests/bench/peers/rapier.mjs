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

function addBody(world, { position, velocity = [0, 0], force, fixed, ...traits }) {
  const { radius = 0.5, mass = 1, restitution = 0.5, friction = 0, drag = 0 } = traits;
  const description = (fixed ? rapier.RigidBodyDesc.fixed() : rapier.RigidBodyDesc.dynamic())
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

function addString(world, a, b, string) {
  if (a.isFixed() && b.isFixed()) return;
  const [offsetA, offsetB] = [vector(string.offset_a), vector(string.offset_b)];
  const [from, to] = [a.translation(), b.translation()];
  const distance = Math.hypot(from.x + offsetA.x - to.x - offsetB.x, from.y + offsetA.y - to.y - offsetB.y);
  world.createImpulseJoint(rapier.JointData.rope(string.length ?? distance, offsetA, offsetB), a, b, true);
}

function addWall(world, { a, b, restitution = 1, friction = 1 }) {
  world.createCollider(withMaterial(rapier.ColliderDesc.segment(vector(a), vector(b)), restitution, friction));
}

function stateOf([name, body]) {
  const [position, velocity] = [body.translation(), body.linvel()];
  return { name, position: [position.x, position.y], velocity: [velocity.x, velocity.y] };
}

function simulate({ gravity = [0, -9.81], tick_rate: rate = 60, bodies = [], strings = [], walls = [] }, ticks, every) {
  const world = new rapier.World(vector(gravity));
  world.timestep = 1 / (rate * tuning.steps);
  const made = bodies.map((body) => [body.name ?? null, addBody(world, body)]);
  const named = new Map(made);
  for (const string of strings) addString(world, named.get(string.a), named.get(string.b), string);
  for (const wall of walls) addWall(world, wall);

  for (let tick = 0; tick <= ticks; tick++) {
    for (let step = 0; tick > 0 && step < tuning.steps; step++) world.step();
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
