"""Kills the server, fills its disk and spoils its files, and checks that nothing is lost."""

import json
import math
import os
import resource
import shutil
import sqlite3
import subprocess
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from random import Random

from hosting.served import PATIENCE, SERVER, ServedTest, body, run

SEED = int(os.environ.get("TAUTLINE_SEED", "1"))
KILLS = int(os.environ.get("TAUTLINE_KILLS", "25"))
MIB = 1024 * 1024


class StoredTest(ServedTest):
    def setUp(self):
        super().setUp()
        self.data = self.folder / "data"
        self.database = self.data / "rooms.db"
        os.environ["TAUTLINE_HOST_TOKEN"] = "token"  # So that a kill leaves no file of it behind.

    def serve_stored(self, *arguments):
        self.serve(*arguments, "--data", self.data, "--log-level", "warn")

    def serve_space(self):
        self.serve_stored(self.space, "--clock", "manual")

    def create_crowd(self, room):
        """Its world takes over 100 kB, even compressed."""
        random = Random(SEED)
        bodies = [
            {"position": [random.random(), 10 * i + random.random()], "velocity": [random.random(), random.random()]}
            for i in range(4000)
        ]
        (self.folder / "crowd.json").write_text(json.dumps({"gravity": [0, 0], "bodies": bodies}))
        self.ask("create", room, self.folder / "crowd.json")

    def sql(self, statement):
        with closing(sqlite3.connect(self.database, isolation_level=None)) as database:
            return database.execute(statement).fetchall()

    def replay(self, *flags):
        return [json.loads(line) for line in self.output(SERVER, "replay", self.data, *flags).splitlines()]

    def velocity(self, *flags):
        return body(self.ask("state", *flags), "ball")["velocity"]


def random_command(random, tick):
    """For the playground. Some are refused, which must hold as well."""
    name = f"b{random.randrange(4)}"
    point = [round(random.uniform(-3, 3), 2), round(random.uniform(1, 4), 2)]
    choices = {
        ("step", random.randrange(1, 400)): 8,
        ("push", "ball", *point): 4,
        ("add", json.dumps({"bodies": [{"name": name, "position": point, "radius": 0.2}]})): 2,
        ("batch", "set", name, '{"mass": 3}', "+", "force", name, *point): 1,
        ("remove", name): 1,
        ("cut", "cord"): 1,
        ("gravity", 0, -point[1]): 1,
        ("rewind", random.randint(max(tick - 2000, 0), tick)): 2,
        ("save", name): 1,
        ("restore", name): 1,
        ("reset",): 0.5,
    }
    return random.choices(list(choices), list(choices.values()))[0]


class Killing(StoredTest):
    def kill_soon(self, random):
        threading.Timer(random.uniform(0, 0.25), self.server.kill).start()

    def test_a_manual_room_comes_back_bit_for_bit(self):
        self.serve("playground", "--clock", "manual", "--log-level", "off")
        twin = self.command("VERB")  # It is given the same commands, and never killed.

        def tell_twin(verb, *arguments):
            return run(twin[0], verb, *twin[2:], *map(str, arguments))

        def twin_state():
            return json.loads(tell_twin("state").stdout)

        random = Random(SEED)
        self.serve_stored("playground", "--clock", "manual")
        for kill in range(KILLS):
            self.kill_soon(random)
            while True:
                command = random_command(random, twin_state()["tick"])
                result = run(*self.command(*command))
                if result.returncode == 3 or "stopped" in result.stderr:
                    break
                self.assertEqual(result.stdout, tell_twin(*command).stdout, (SEED, kill, command, result.stderr))
            self.server.wait(PATIENCE)
            self.serve_stored("pendulum")

            # The command that had no answer may have applied, and a step in part.
            state = self.ask("state")
            if command[0] == "step":
                ticks = state["tick"] - twin_state()["tick"]
                self.assertTrue(0 <= ticks <= command[1], (SEED, kill, command))
                command = ("step", ticks)
            if state != twin_state() or self.text("export") != tell_twin("export").stdout:
                tell_twin(*command)
            elif command[0] in ("save", "restore", "reset", "rewind"):  # The state does not show whether it did.
                run(*self.command(*command))
                tell_twin(*command)
                state = self.ask("state")
            self.assertEqual(state, twin_state(), (SEED, kill, command))
            self.assertEqual(self.text("export"), tell_twin("export").stdout, (SEED, kill, command))
        self.assertEqual(self.replay("--every", "1000000")[-1], twin_state())

    def test_running_rooms_keep_every_acknowledged_command(self):
        def push_until_killed(room):
            count = 0
            while run(*self.command("push", "ball", 2, 0, "--room", room)).returncode == 0:
                count += 1
            return count

        def open_and_close_until_killed(name):
            """Returns whether the room must be there, or None if it may be."""
            for verb, is_there in (("create", True), ("close", False)) * 1000:
                result = run(*self.command(verb, name))
                if result.returncode != 0:
                    return not is_there if "nothing listens" in result.stderr else None
            return False

        random = Random(SEED)
        self.serve_stored(self.space)
        self.ask("create", "lab", self.space)
        speeds = {"main": 0, "lab": 0}
        for kill in range(KILLS):
            self.ask("create", f"kept{kill}", self.space)
            if kill > 0:
                self.ask("close", f"kept{kill - 1}")
            self.kill_soon(random)
            with ThreadPoolExecutor(3) as pool:
                is_there = pool.submit(open_and_close_until_killed, f"brief{kill}")
                counts = dict(zip(speeds, pool.map(push_until_killed, speeds), strict=True))
            self.server.wait(PATIENCE)
            self.serve_stored("pendulum")
            for room, before in speeds.items():
                speeds[room] = self.velocity("--room", room)[0]
                self.assertIn(speeds[room] - before - counts[room], (0, 1), (SEED, kill))
            rooms = self.rooms()
            self.assertEqual([name for name in rooms if name.startswith("kept")], [f"kept{kill}"])
            self.assertIn(is_there.result(), (None, f"brief{kill}" in rooms))
        self.assertGreater(speeds["lab"], 0)

    def test_rules_owners_and_the_past_come_back_and_hands_do_not(self):
        self.serve_space()
        self.watch("--name", "Ada")
        self.ask("give", "moon", "Ada")
        self.ask("rules", "--max-impulse", 3, "--players-build", "no")
        self.start(*self.command("grab", "ball", 1000, 0, "--seconds", PATIENCE))
        self.wait_until(lambda: body(self.ask("step"), "ball")["velocity"] != [0, 0])
        early, late = self.ask("step", 5), self.ask("step", 2000)
        self.ask("rewind", early["tick"])
        rules = self.ask("rules")
        self.kill()
        self.serve_stored()
        self.assertEqual((self.ask("rules"), self.ask("state")), (rules, early))
        self.ask("rewind", late["tick"])
        self.assertEqual(self.ask("state"), late)

        self.start(*self.command("grab", "ball", 0, 0, "--seconds", PATIENCE))
        self.wait_until(lambda: body(self.ask("step"), "ball")["velocity"][0] < -1)
        velocity = self.velocity()
        self.kill()
        self.serve_stored()
        self.assertEqual(body(self.ask("step", 10), "ball")["velocity"], velocity)

    def test_five_minutes_can_still_be_rewound_however_often_they_were_before(self):
        self.serve_space()
        early = self.ask("step", 1000)
        self.ask("step", 17000)
        for _ in range(5):
            self.ask("rewind", 17000)
            self.ask("step", 2000)
        self.kill()
        self.serve_stored()
        self.ask("rewind", 19000 - 5 * 60 * 60)
        self.assertEqual(self.ask("state"), early)

    def test_a_stop_keeps_the_tick_that_a_running_room_reached(self):
        self.serve_stored(self.space)
        seen = json.loads(self.watch().stdout.readline())["tick"]
        self.stop()
        self.serve_space()
        self.assertGreaterEqual(self.ask("state")["tick"], seen)


class Disk(StoredTest):
    def limit_files(self, size):
        resource.prlimit(self.server.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def fill(self):
        self.limit_files(0)
        self.assert_refused("the command applied, but is lost if", "push", "ball", 2, 0)

    def free(self):
        self.limit_files(resource.RLIM_INFINITY)
        self.wait_until(lambda: self.ask("status", "--json")["storage_trouble"] is None)

    def test_when_full_takes_no_changes_and_then_recovers(self):
        self.serve_space()
        self.ask("push", "ball", 2, 0)
        self.fill()
        self.assertIn("may be full", self.server.stderr.readline())
        for command in (["push", "ball", 2, 0], ["step"], ["create", "lab"]):
            self.assert_refused("takes no changes while it cannot store them", *command)
        self.assertIn("CANNOT be stored", self.text("status"))
        self.assertEqual(self.velocity(), [2, 0])
        self.free()
        self.ask("push", "ball", 2, 0)
        self.kill()
        self.serve_stored()
        self.assertEqual(self.velocity(), [3, 0])

    def test_when_full_to_the_end_keeps_what_was_acknowledged(self):
        self.serve_space()
        self.ask("push", "ball", 2, 0)
        self.fill()
        self.server.terminate()
        self.assertIn("could not be stored, and are lost", self.server.communicate(timeout=PATIENCE)[1])
        self.assertEqual(self.server.returncode, 1)

        def no_room():
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

        command = [SERVER, "serve", "--port", "0", "--data", self.data]
        result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, preexec_fn=no_room)
        self.assertEqual(result.returncode, 2)
        self.assertIn("full", result.stderr)
        self.serve_stored()
        self.assertEqual(self.velocity(), [1, 0])

    def test_a_pause_after_a_full_disk_keeps_its_tick(self):
        self.serve_stored(self.space)
        self.ask("create", "lab", self.space)
        watcher = self.watch("--room", "lab")
        self.limit_files(0)
        self.assertIn("may be full", self.server.stderr.readline())
        ticks = (json.loads(line)["tick"] for line in watcher.stdout)
        start = self.rooms()["lab"]["tick"]
        self.assertTrue(any(tick > start + 10 for tick in ticks))
        watcher.kill()
        self.wait_until(lambda: not self.rooms()["lab"]["running"])
        self.free()
        tick = self.ask("pause", "--room", "lab")["tick"]
        self.kill()
        self.serve_stored()
        self.assertEqual(self.rooms()["lab"]["tick"], tick)

    def test_that_stalls_holds_up_the_answer_and_not_the_tick(self):
        def moves_before_the_answer():
            """A slow machine may miss the 2 s for which the server waits for a lock, and then tries again."""
            self.free()
            self.ask("reset")
            watcher = self.watch()
            with closing(sqlite3.connect(self.database, timeout=PATIENCE, isolation_level=None)) as database:
                database.execute("BEGIN IMMEDIATE")
                pusher = self.start(*self.command("push", "ball", 2, 0))
                while (
                    pusher.poll() is None and body(json.loads(watcher.stdout.readline()), "ball")["position"][0] < 0.1
                ):
                    pass
                is_waiting = pusher.poll() is None
                self.assertIn("another program has it locked", pusher.communicate(timeout=PATIENCE)[1])
            return is_waiting

        self.serve_stored(self.space)
        self.wait_until(moves_before_the_answer)
        self.free()
        self.kill()
        self.serve_stored()
        self.assertEqual(self.velocity(), [1, 0])


class SmallDisk(StoredTest):
    """The folder is a file system of its own, with less room than SQLite lets its journal grow to."""

    def setUp(self):
        super().setUp()
        self.data.mkdir()
        if os.geteuid() != 0 or run("mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", self.data).returncode != 0:
            self.skipTest("this user may not mount a file system")
        self.addCleanup(run, "umount", "--lazy", self.data)

    def test_a_host_keeps_the_room_and_makes_space_by_closing_another(self):
        self.serve_stored(self.space)
        self.ask("push", "ball", 2, 0)
        self.create_crowd("lab")
        self.ask("pause", "--room", "lab")
        saves = (run(*self.command("save", state, "--room", "lab")) for state in range(100))
        self.assertIn("the disk is full", next(save for save in saves if save.returncode != 0).stderr)
        with suppress(OSError):
            (self.data / "other").write_bytes(bytes(3 * MIB))
        self.assertEqual(shutil.disk_usage(self.data).free, 0)

        self.assert_refused("takes no changes", "push", "ball", 2, 0)
        self.ask("pause")
        self.ask("freeze")
        self.ask("close", "lab")
        self.wait_until(lambda: self.ask("status", "--json")["storage_trouble"] is None)
        self.wait_until(lambda: shutil.disk_usage(self.data).free > MIB)
        self.kill()
        self.serve_stored()
        rules = self.ask("rules")
        self.assertEqual((list(self.rooms()), rules["frozen"], rules["clock"]["paused"]), (["main"], True, True))
        self.assertEqual(self.velocity(), [1, 0])


class Refusing(StoredTest):
    def setUp(self):
        super().setUp()
        self.serve_stored("playground", "--clock", "manual")
        self.ask("push", "ball", 2, 1)
        self.ask("step", 700)
        self.ask("create", "lab", self.space)
        self.ask("push", "ball", 2, 0, "--room", "lab")

    def files(self):
        """SQLite's shared memory and an empty journal hold nothing."""
        return {
            path.name: path.read_bytes()
            for path in self.data.iterdir()
            if path.suffix != ".db-shm" and path.stat().st_size
        }

    def assert_left_alone(self, words, replay_too=True):
        before = self.files()
        self.assert_fails(2, words, SERVER, "serve", "--port", "0", "--data", self.data)
        if replay_too:
            result = run(SERVER, "replay", self.data)
            self.assertEqual(result.returncode, 2)
            self.assertIn(words, result.stderr)
        self.assertEqual(self.files(), before)

    def test_a_second_server(self):
        self.assert_left_alone("another server is using it", replay_too=False)
        self.ask("step")

    def test_a_newer_format(self):
        self.stop()
        self.sql("PRAGMA user_version = 999")
        self.assert_left_alone("a newer Tautline wrote it, in format 999")

    def test_another_programs_database(self):
        self.stop()
        self.database.unlink()
        self.sql("CREATE TABLE marks (pupil, mark)")
        self.assert_left_alone("another program's database")

    def test_a_file_that_is_cut_short_or_overwritten(self):
        self.stop()
        whole = self.database.read_bytes()
        for spoilt in (
            whole[: len(whole) // 2],
            whole[:50],
            b"notes\n" * 1000,
            whole[:4096] + bytes(len(whole) - 4096),
        ):
            self.database.write_bytes(spoilt)
            self.assert_left_alone("it is damaged")

    def test_a_journal_without_its_database(self):
        self.kill()
        self.database.unlink()
        self.assert_left_alone("its journal is not", replay_too=False)

    def healths(self):
        self.wait_until(lambda: all(room["health"] != "recovering" for room in self.rooms().values()))
        return {name: room["health"] for name, room in self.rooms().items()}

    def test_a_damaged_room_is_kept_until_it_is_closed_and_the_rest_are_served(self):
        state = self.ask("state")
        self.stop()
        self.sql("UPDATE records SET bytes = substr(bytes, 2) WHERE room = 'lab'")
        records = self.sql("SELECT * FROM records WHERE room = 'lab'")
        self.serve_stored()
        self.assertEqual((self.healths(), self.ask("state")), ({"lab": "failed", "main": "well"}, state))
        self.ask("step")
        self.assertRegex(self.stop(), '"lab".*fails its checksum')
        self.assertEqual(self.sql("SELECT * FROM records WHERE room = 'lab'"), records)

        self.serve_stored()
        self.ask("close", "lab")
        self.kill()
        self.serve_stored()
        self.assertEqual(self.healths(), {"main": "well"})

    def test_a_flipped_bit_is_noticed_or_harmless(self):
        def worlds():
            return {
                room: health != "failed" and (self.ask("state", "--room", room), self.ask("rules", "--room", room))
                for room, health in self.healths().items()
            }

        expected = worlds()
        self.stop()
        whole = self.database.read_bytes()
        # Each place where a room is named, in the table and its indexes, and some others.
        places = [at for at in range(len(whole)) if whole.startswith((b"lab", b"main"), at)]
        places += [at + 4 for at in places]
        places += Random(SEED).sample([at for at in range(100, len(whole)) if whole[at]], 20)
        for at in places:
            with self.subTest(at=at):
                shutil.rmtree(self.data)
                self.data.mkdir()
                self.database.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
                server = self.start(SERVER, "serve", "--port", "0", "--json", "--no-web", "--data", self.data)
                if ports := server.stdout.readline():
                    self.server, self.port = server, json.loads(ports)["port"]
                    try:
                        found = worlds()
                        self.assertEqual({room: world or expected[room] for room, world in found.items()}, expected)
                    finally:
                        self.stop()
                else:
                    self.assert_left_alone("it is damaged", replay_too=False)

    def test_a_path_that_is_no_data_folder(self):
        self.assert_fails(2, "cannot use the data folder", SERVER, "serve", "--port", "0", "--data", self.space)
        self.assert_fails(2, "no rooms are stored there", SERVER, "replay", self.folder)
        with closing(sqlite3.connect(self.folder / "rooms.db", isolation_level=None)) as begun:
            begun.execute("VACUUM")  # A header, and no tables.
        self.assert_fails(2, "no rooms are stored there", SERVER, "replay", self.folder)
        self.assert_fails(2, 'it has "lab", "main"', SERVER, "replay", self.data, "--room", "lob")


class Replaying(StoredTest):
    def test_an_untouched_room_prints_as_simulate_does(self):
        self.serve_stored("playground", "--clock", "manual")
        self.ask("step", 1300)
        flags = ["--ticks", "1250", "--every", "100", "--events", "--energy"]
        self.assertEqual(
            self.output(SERVER, "replay", self.data, *flags), self.output(SERVER, "simulate", "playground", *flags)
        )

    def test_events_name_bodies_that_are_gone_before_the_printed_tick(self):
        bodies = [
            {"name": "cue", "position": [0, 0], "velocity": [6, 0], "radius": 0.1, "restitution": 1},
            {"name": "red", "position": [1, 0], "radius": 0.1, "restitution": 1},
        ]
        scene = {"gravity": [0, 0], "bounds": {"min": [-2, -2], "max": [2, 2]}, "bodies": bodies}
        (self.folder / "table.json").write_text(json.dumps(scene))
        self.serve_stored(self.folder / "table.json", "--clock", "manual")
        self.ask("step", 60)
        self.ask("remove", "cue")
        self.ask("step", 60)
        impact, removal = self.replay("--every", "120", "--events")[1]["events"][:2]
        self.assertEqual({impact["body"]["name"], impact["other_body"]["name"]}, {"cue", "red"})
        self.assertEqual((removal["kind"], removal["body"]["name"]), ("removed", "red"))

    def test_follows_edits_rewinds_resets_and_restarts(self):
        self.serve_stored("playground", "--clock", "manual")
        random = Random(SEED)
        seen = [self.ask("state")]
        for turn in range(60):
            run(*self.command(*random_command(random, seen[-1]["tick"])))
            seen.append(self.ask("step", random.randrange(1, 50)))
            if turn % 20 == 19:
                self.stop()
                self.serve_stored()
        with subprocess.Popen([SERVER, "replay", self.data], stdout=subprocess.PIPE, text=True) as replay:
            printed = map(json.loads, replay.stdout)
            for state in seen:
                self.assertTrue(state in printed, (SEED, state["tick"]))  # Which also checks their order.

    def test_gives_what_a_watcher_saw_of_a_grab_in_real_time(self):
        self.serve_stored("pendulum")
        watcher = self.watch("--exact", "--transport", "tcp")
        self.ask("grab", "bob", -3, 3, "--seconds", 0.3)
        last = self.ask("push", "looper", 1, 1)["tick"] + 10
        seen = []
        while not seen or seen[-1]["tick"] < last:
            seen.append(json.loads(watcher.stdout.readline()))
        self.stop()
        printed = self.replay()
        for state in seen:
            self.assertEqual(state["bodies"], printed[state["tick"]]["bodies"])

    def test_into_a_pager_holds_no_read_open(self):
        self.serve_stored("playground", "--clock", "manual")
        self.ask("step", 1300)
        paged = self.start(SERVER, "replay", self.data)
        paged.stdout.readline()
        self.ask("step", 10)
        self.assertEqual(self.sql("PRAGMA wal_checkpoint(TRUNCATE)"), [(0, 0, 0)])
        self.assertEqual(json.loads(paged.stdout.readlines()[-1])["tick"], 1300)

    def test_starts_from_the_oldest_checkpoint_that_is_kept(self):
        bodies = [{"position": [0, 10 * i], "velocity": [1 / (i + 0.1), 0]} for i in range(1, 300)]
        self.space.write_text(json.dumps({"gravity": [0, 0], "tick_rate": 1, "bodies": bodies}))
        self.serve_stored(self.space, "--clock", "manual", "--retention", "1")
        last = self.ask("step", 5000)
        printed = self.replay("--every", "100000")
        self.assertGreater(printed[0]["tick"], 0)
        self.assertEqual(printed[-1], last)


class Keeping(StoredTest):
    def test_a_backup_ends_while_people_push_and_can_be_served(self):
        self.serve_space()
        self.create_crowd("lab")
        pushes = [self.ask("push", "ball", 2, 0)]

        def push_once_more():
            pushes.append(self.ask("push", "ball", 2, 0))

        with closing(sqlite3.connect(self.database)) as live:
            live.set_progress_handler(push_once_more, 20)
            live.execute("VACUUM INTO ?", [str(self.folder / "rooms.db")])
        self.assertGreater(len(pushes), 2)
        lab = self.ask("state", "--room", "lab")
        self.serve("--data", self.folder)
        self.assertEqual(self.ask("state", "--room", "lab"), lab)
        self.assertIn(self.velocity()[0], range(1, len(pushes)))

    def test_the_folder_shrinks_when_a_room_closes(self):
        def size():
            return sum(path.stat().st_size for path in self.data.iterdir())

        self.serve_space()
        self.create_crowd("lab")
        for state in range(20):
            self.ask("save", state, "--room", "lab")
        self.assertGreater(size(), 2 * MIB)
        self.ask("close", "lab")
        self.wait_until(lambda: size() < MIB)

    def test_a_folder_of_format_1_is_migrated_and_takes_edits(self):
        shutil.copytree(Path(__file__).parent / "format-1", self.data)
        self.serve_stored()
        self.ask("batch", "set", "ball", '{"mass": 4}', "+", "push", "ball", 0, 4)
        self.kill()
        self.assertEqual(self.sql("PRAGMA user_version"), [(6,)])
        with closing(sqlite3.connect(self.data / "rooms.db.v1")) as copy:
            self.assertEqual(copy.execute("PRAGMA user_version").fetchall(), [(1,)])
        self.serve_stored()  # Its log now has commands of format 1, and then an edit.
        self.assertEqual(self.velocity(), [2, 1])
        self.assert_warns_only_of_the_solver(self.stop())

    def assert_warns_only_of_the_solver(self, log):
        self.assertEqual([line for line in log.splitlines() if "another version of the solver" not in line], [])

    def test_a_folder_of_format_1_opens_whole(self):
        self.assert_opens_whole(1)

    def test_a_folder_of_format_2_opens_whole(self):
        self.assert_opens_whole(2)

    def test_a_folder_of_format_3_opens_whole(self):
        self.assert_opens_whole(3)

    def test_a_folder_of_format_4_opens_whole(self):
        self.assert_opens_whole(4, "shop")

        def shop_after(seconds):
            scene = self.ask("export", "--room", "shop")
            paddle, belt = scene["bodies"][3], scene["strings"][1]
            self.assertAlmostEqual(paddle["drive"]["phase"], math.pi / 2 * seconds)
            self.assertAlmostEqual(paddle["position"][0], 10 + 2 * math.sin(math.pi / 2 * seconds))
            self.assertAlmostEqual(belt["length"], 20 - seconds)
            self.assertEqual(belt["over"], [{"body": "wheel", "turn": "cw", "laps": 1}])
            self.assertEqual((belt["reel"], scene["walls"][0]["through"]), ({"to": 10, "speed": 1}, [-20, -2]))
            return scene

        scene = shop_after(1)
        self.assertEqual((scene["bodies"][3]["mass"], scene.get("rods"), scene.get("springs")), (2, None, None))
        self.ask("restore", "half", "--room", "shop")
        scene = shop_after(0.5)
        self.assertEqual((scene["rods"][0]["name"], scene["springs"][0]["stiffness"]), ("bar", 3))

    def test_a_folder_of_format_5_opens_whole(self):
        self.assert_opens_whole(5, "rink", "shop")
        rules = self.ask("rules", "--room", "rink")
        self.assertEqual((rules["code"], rules["seats"]), ("1234", 2))

        def rink():
            scene = self.ask("export", "--room", "rink")
            self.assertEqual((scene["bodies"][0]["group"], scene["walls"][0]["passes"]), (1, [1, 31]))
            self.assertEqual(self.ask("values", "--room", "rink"), {"red": 2, "turn": "Ada", "over": False})
            return [label["text"] for label in scene["labels"]], round(scene["bodies"][0]["position"][0], 9)

        self.assertEqual(rink(), (["{red} goals"], 4))
        self.ask("restore", "start", "--room", "rink")
        self.assertEqual(rink(), (["{red}", "Rink"], 0))

    def test_a_folder_of_format_6_opens_whole(self):
        self.assert_opens_whole(6, "rink", "shop", "vault")
        as_player = self.command("state", "--room", "vault", "--role", "player")
        self.assertIn("locked", run(*as_player).stderr)
        os.environ["TAUTLINE_KEY"] = "adas-key"
        self.output(*as_player)

    def assert_opens_whole(self, version, *more_rooms):
        """formats.md has the commands that made it."""
        shutil.copytree(Path(__file__).parent / f"format-{version}", self.data)
        replay = run(SERVER, "replay", self.data)
        self.assert_warns_only_of_the_solver(replay.stderr)
        self.assertAlmostEqual(body(json.loads(replay.stdout.splitlines()[-1]), "ball")["position"][0], 12 + 1)
        self.assertEqual(self.sql("PRAGMA user_version"), [(version,)])
        self.serve_stored()

        def assert_ball_at(tick, x, *flags):
            state = self.ask("state", *flags)
            self.assertEqual(state["tick"], tick)
            self.assertAlmostEqual(body(state, "ball")["position"][0], x)

        self.assertEqual(list(self.rooms()), ["lab", "main", *more_rooms])
        assert_ball_at(720, 12 + 1)
        scene = self.ask("export")
        self.assertEqual([entry["name"] for entry in scene["bodies"]], ["ball", "moon", "peg", "star"])
        self.assertEqual(
            (scene["title"], scene["bodies"][3]["color"], scene.get("strings")), ("Space", "#102030", None)
        )
        self.assertEqual((scene["walls"][0]["b"], scene["zones"][0]["radius"]), ([1, -5], 2))
        rules = self.ask("rules")
        self.assertEqual((rules["max_impulse"], rules["players_build"], rules["clock"]["manual"]), (5, False, True))
        self.ask("rewind", 30)
        assert_ball_at(30, 0.5)
        self.ask("restore", "one second")
        assert_ball_at(60, 1)
        self.ask("reset")
        assert_ball_at(0, 0)

        assert_ball_at(60, 1, "--room", "lab")
        self.ask("rewind", 120, "--room", "lab")
        assert_ball_at(120, 4, "--room", "lab")
        self.assertEqual(self.ask("export", "--room", "lab")["strings"][0]["length"], 50)


if __name__ == "__main__":
    unittest.main()
