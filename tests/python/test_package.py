"""What is shipped with the code: the version, the README and the example."""

import re
import subprocess
import sys
import tomllib

import tautline


def test_the_version_is_that_of_the_project(root):
    version = tomllib.loads((root / "client" / "python" / "pyproject.toml").read_text())["project"]["version"]
    assert f"project(tautline VERSION {version} " in (root / "CMakeLists.txt").read_text()


def test_the_code_in_the_readme_runs(root, tautline_room):
    text = (root / "client" / "python" / "README.md").read_text()
    first, *others = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    names = {}
    exec(first, names)
    names["test_a_ball_falls"](tautline_room)
    assert others
    for block in others:
        exec(block, {})


def test_modules_from_protoc_work_beside_the_package(root, child_environment, tmp_path):
    """Runs the client on the protocol's page, which uses such modules."""
    sources = (root / "proto").glob("tautline/v1/*.proto")
    subprocess.run(["protoc", "-I", root / "proto", "--python_out", tmp_path, *sources], check=True)
    code = re.search(r"```python\n(.*?)```", (root / "docs" / "protocol.md").read_text(), re.DOTALL)[1]
    with tautline.launch({"bodies": [{"position": [1, 2], "velocity": [3, 4]}]}) as server:
        (tmp_path / "bare.py").write_text(code.replace("7777", str(server.port)))
        printed = subprocess.check_output([sys.executable, tmp_path / "bare.py"], env=child_environment, timeout=120)
    assert printed == b"1 [1.0, 2.0, 3.0, 4.0]\n"


def test_the_example_lands_its_ball(root, child_environment):
    example = root / "client" / "examples" / "land_in_zone.py"
    printed = subprocess.check_output([sys.executable, example], env=child_environment, text=True, timeout=120)
    *misses, hit = [float(x) for x in re.findall(r"lands at (\S+) m", printed)]
    assert misses and 7.8 <= hit <= 8.2
