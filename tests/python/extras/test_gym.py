import re
import subprocess
import sys
import urllib.request
from contextlib import closing
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
import tautline
from gymnasium.utils.env_checker import check_env
from PIL import Image
from pytest import approx
from tautline import launch
from tautline.gym import Env, Task, VectorEnv
from tautline.gym.picture import draw

TASKS = ["tautline/SwingUp-v0", "tautline/BallInCup-v0", "tautline/Crane-v0"]


@pytest.fixture
def slide(puck):
    """An action of 1 adds 1 m/s, and a step is a second. The world ends at 5 m."""
    return Task(
        puck | {"bounds": {"min": [-5, -5], "max": [5, 5]}},
        actions={"puck.impulse.x": 2},
        outputs=["puck.position.x"],
        reward=lambda rows, actions: rows["puck.position.x"],
        is_over=lambda rows: rows["puck.position.x"] < -1.5,
        ticks=60,
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TASKS)
def test_a_registered_task_passes_the_checker(name):
    with gymnasium.make(name, render_mode="rgb_array") as env:
        check_env(env.unwrapped)
        env.reset()
        assert len(np.unique(env.render().reshape(-1, 3), axis=0)) > 2


@pytest.mark.parametrize("name", TASKS)
def test_a_seed_decides_every_episode(name):
    def observations(envs, seed):
        envs.action_space.seed(1)
        return np.array([envs.reset(seed=seed)[0]] + [envs.step(envs.action_space.sample())[0] for _ in range(12)])

    with closing(gymnasium.make_vec(name, 4, max_episode_steps=5)) as envs:
        first = observations(envs, 1)
        assert (observations(envs, 2) != first).any()
        assert (observations(envs, 1) == first).all()
        assert len(np.unique(first[0], axis=0)) == 4
        assert all(one in envs.observation_space for one in first)


def test_an_episode_that_ends_is_reset_by_the_next_step(slide):
    with closing(VectorEnv(slide, 3, max_episode_steps=3)) as envs:
        envs.reset()
        steps = [envs.step(np.array([[-1], [7], [0]])) for _ in range(4)]
    observations, rewards, terminated, truncated, _ = (np.array(one) for one in zip(*steps, strict=True))
    assert observations[:, :, 0].transpose() == approx(np.array([[-1, -3, 0, -1], [1, 3, 0, 0], [0, 0, 0, 0]]))
    assert rewards.transpose() == approx(np.array([[-1, -3, 0, -1], [1, 3, 0, 0], [0, 0, 0, 0]]))
    assert terminated.T.tolist() == [[False, True, False, False], [False, False, True, False], [False] * 4]
    assert truncated[:, 2].tolist() == [False, False, True, False]


def test_a_mask_resets_only_some(slide):
    with closing(VectorEnv(slide, 2, max_episode_steps=-1)) as envs:
        with pytest.raises(gymnasium.error.ResetNeeded):
            envs.step(np.ones((2, 1)))
        envs.reset()
        envs.step(np.ones((2, 1)))
        assert envs.reset(options={"reset_mask": np.array([False, True])})[0][:, 0] == approx([1, 0])
        assert envs.step(np.zeros((2, 1)))[0][:, 0] == approx([2, 0])
        with pytest.raises(TypeError, match="bool"):
            envs.reset(options={"reset_mask": [0, 1]})
        with pytest.raises(ValueError, match="shape"):
            envs.step(np.zeros((3, 1)))


def test_a_task_must_give_one_reward_for_each_copy(slide):
    def rewards(reward):
        with closing(VectorEnv(replace(slide, reward=reward), 2)) as envs:
            envs.reset()
            return envs.step([[0.5], [1]])[1].tolist()

    assert rewards(lambda rows, actions: actions**2) == [0.25, 1]
    with pytest.raises(ValueError, match="`reward` must give"):
        rewards(lambda rows, actions: actions.sum())


def test_one_that_is_forgotten_stops_its_server(slide, monkeypatch):
    servers = []
    monkeypatch.setattr("tautline.gym._episodes.launch", lambda *a, **k: servers.append(launch(*a, **k)) or servers[0])
    Env(slide).reset()
    assert servers[0].process.poll() == 0


def test_it_has_a_room_of_its_own_on_a_server_elsewhere(slide):
    with tautline.launch() as server:
        host = server.join("host")
        with Env(slide, address=server.address, host_token=server.host_token) as env:
            env.reset()
            [room] = [room.name for room in host.rooms() if room.name != "main"]
            assert room in env.watch()
            assert env.step([1])[:2] == approx(([1], 1))
            assert server.join("spectator", room=room).wait_for_tick(60).body("puck").position == approx((1, 0))
        assert [room.name for room in host.rooms()] == ["main"]


def test_its_own_server_has_a_page_to_watch(slide):
    with Env(slide) as env, urllib.request.build_opener(urllib.request.ProxyHandler({})).open(env.watch()) as page:
        assert b"Tautline" in page.read()


def test_a_picture_shows_things_where_they_are(tautline_room):
    scene = {
        "bodies": [
            {"name": "wheel", "position": [0, 0], "radius": 1, "fixed": True, "color": "#0000ff"},
            {"name": "left", "position": [-1, -2], "radius": 0.2, "color": "#ff0000"},
            {"name": "right", "position": [1, -2], "radius": 0.2},
        ],
        "strings": [{"a": "left", "b": "right", "over": [{"body": "wheel", "turn": "cw"}], "color": "#ffffff"}],
        "walls": [{"a": [-2, 0], "b": [2, 0], "through": [0, 2], "color": "#00ff00"}],
    }
    picture = draw(tautline_room.start(scene).state(), (-3, -3, 3, 3))

    def brightest_near(x, y):
        row, column = 240 - 80 * y, 240 + 80 * x
        return picture[row - 1 : row + 2, column - 1 : column + 2].max(axis=(0, 1)).tolist()

    assert picture.shape == (480, 480, 3)
    assert brightest_near(0, 0) == [0, 0, 255]
    assert brightest_near(-1, -2) == [255, 0, 0]
    assert brightest_near(0, 2)[1] == 255
    assert brightest_near(-1, -1) == brightest_near(1, -1) == [255, 255, 255]
    assert brightest_near(0, -2) == brightest_near(2, 2)


def test_the_code_in_the_manual_runs(root, child_environment):
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs" / "learning.md").read_text(), re.DOTALL)
    code = "".join(blocks) + "print(envs.reset()[0].shape, rows['position'].shape)"
    said = subprocess.check_output([sys.executable, "-c", code], env=child_environment, text=True)
    assert said == "(1000, 4) (256, 3, 2)\n"


def test_the_example_learns_to_balance(root, child_environment, tmp_path):
    script = root / "client" / "examples" / "learn_swing_up.py"
    said = subprocess.check_output([sys.executable, script], cwd=tmp_path, env=child_environment, text=True)
    assert "generation 40 of 40" in said
    assert float(said.split("it ends ")[1].split()[0]) > 0.9
    with Image.open(tmp_path / "swing-up.gif") as animation:
        assert animation.n_frames > 20
