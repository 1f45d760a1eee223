import pkgutil
import re
import tomllib

import yaml
from support import ROOT

import tieout

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = SETTINGS["project"]


def test_the_extra_all_brings_every_optional_part():
    extras = PROJECT["optional-dependencies"]
    assert extras["all"] == [f"tieout[{','.join(sorted(extras.keys() - {'all', 'dev'}))}]"]


def test_every_extra_that_the_source_asks_for_exists():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("src/**/*.py"))
    asked = set(re.findall(r'\bneeding\(\s*"(\w+)"', source))
    assert asked
    assert asked <= PROJECT["optional-dependencies"].keys()


def test_the_workflow_tests_the_oldest_and_the_newest_python_that_is_claimed():
    claimed = re.findall(r"Python :: (3\.\d+)", " ".join(PROJECT["classifiers"]))
    workflow = yaml.safe_load((ROOT / ".github/workflows/ci.yml").read_bytes())
    assert workflow["jobs"]["tests"]["strategy"]["matrix"]["python"] == [claimed[0], claimed[-1]]
    assert PROJECT["requires-python"] == f">={claimed[0]}"


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^.*/pytest$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8").splitlines()


def test_every_package_has_its_place_in_the_layers():
    layers = SETTINGS["tool"]["importlinter"]["contracts"][0]["layers"]
    placed = {name.partition(".")[0] for layer in layers for name in re.findall(r"[\w.]+", layer)}
    assert {module.name for module in pkgutil.iter_modules(tieout.__path__)} - placed == {"__main__"}
