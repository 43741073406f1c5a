"""Learns to swing a pendulum up and balance it, by the cross-entropy method, and saves an animation of the result."""

import argparse
import dataclasses

import gymnasium
import numpy as np
import tautline.gym
from PIL import Image
from tautline.rows import Array

TASK = "tautline/SwingUp-v0"
POLICIES = 128  # In a generation.
TRIES = 4  # Episodes of each.
KEPT = 16
GENERATIONS = 40
HIDDEN = 8  # Units of a policy's network.
STEPS = 200


def act(weights: Array, observations: Array) -> Array:
    """Each row of `weights` is the network for that row of `observations`: four inputs, a bias and an output a unit."""
    units = weights.reshape(len(weights), 6, HIDDEN)
    hidden = np.tanh(np.einsum("ni,nih->nh", observations * (3, 1, 1, 1), units[:, :4]) + units[:, 4])
    return np.asarray(np.tanh(np.sum(hidden * units[:, 5], axis=1, keepdims=True)))


def same_starts(random: np.random.Generator, count: int) -> dict[str, Array]:
    """Every policy gets the same few, at rest all round the circle, so that luck does not decide between them."""
    angles = np.resize((np.arange(TRIES) + random.random()) * 2 * np.pi / TRIES, count)
    return {"bob.position": np.column_stack([np.sin(angles), np.cos(angles)])}


def learn(seed: int) -> Array:
    random = np.random.default_rng(seed)
    mean, spread = np.zeros(6 * HIDDEN), np.ones(6 * HIDDEN)
    envs = tautline.gym.VectorEnv(dataclasses.replace(tautline.gym.SWING_UP, start=same_starts), POLICIES * TRIES)
    envs.reset(seed=seed)
    for generation in range(1, GENERATIONS + 1):
        policies = random.normal(mean, spread, (POLICIES, len(mean)))
        weights, earned = np.repeat(policies, TRIES, axis=0), np.zeros(envs.num_envs)
        observations, _ = envs.reset()
        for _step in range(STEPS):
            observations, rewards, *_rest = envs.step(act(weights, observations.astype(float)))
            earned += rewards
        scores = earned.reshape(POLICIES, TRIES).mean(axis=1) / STEPS
        best = policies[np.argsort(scores)[-KEPT:]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.2 * (1 - generation / GENERATIONS)
        print(
            f"\rgeneration {generation} of {GENERATIONS}: the bob's mean height is {scores.mean():+.2f} m",
            end="",
            flush=True,
        )
    print()
    envs.close()
    return mean


def film(weights: Array, path: str) -> None:
    """Of the start that is lowest among a few."""
    with gymnasium.make(TASK, render_mode="rgb_array") as env:
        observation, _ = env.reset(seed=min(range(20), key=lambda seed: env.reset(seed=seed)[0][1]))
        frames = []
        for _step in range(STEPS):
            frames.append(Image.fromarray(np.asarray(env.render())))
            observation, *_rest = env.step(act(weights[None], observation[None])[0])
        frames[0].save(
            path, save_all=True, append_images=frames[1:], duration=1000 / env.metadata["render_fps"], loop=0
        )
    print(f"it ends {observation[1]:.2f} m above the pivot; see {path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("animation", nargs="?", default="swing-up.gif")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    film(learn(arguments.seed), arguments.animation)
