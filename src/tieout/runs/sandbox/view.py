"""What a sandboxed program sees of the host: its mounts and its variables."""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tieout.runs.options import Options
from tieout.runs.record.events import INPUT, OUTPUT
from tieout.runs.record.keys import default_key_path
from tieout.runs.sandbox.python_env import active_python, parts_of, python_env

NOBODY = 65534
HOSTNAME = "sandbox"
OWN = Path("/.tieout")
"""Holds the launcher and its socket."""
LAUNCHER = Path(__file__).with_name("launcher.py")

SYSTEM = [Path(name) for name in "/usr /bin /sbin /lib /lib32 /lib64 /nix/store".split()]
# The rest of /etc describes the host, and may hold its secrets.
_ETC = (
    "alternatives ld.so.cache ld.so.conf ld.so.conf.d localtime os-release mime.types protocols services "
    "magic ssl/certs ssl/openssl.cnf fonts matplotlibrc python3* R perl java* texmf OpenCL ImageMagick-*"
).split()
_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin".split(":")


class Bind(NamedTuple):
    """Read-only."""

    source: Path
    target: Path


@dataclass
class View:
    binds: list[Bind] = field(default_factory=list)
    """Parents come before what is mounted on them."""
    shown: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    libraries: list[str] = field(default_factory=list)


def inside_user() -> int:
    return os.geteuid() or NOBODY


def view_of(options: Options, scratch: Path) -> View:
    """`scratch` is an empty folder that lasts as long as the run."""
    pythons = [active_python()]
    if re.fullmatch(r"/.*/python[\d.]*", options.command[0]) and Path(options.command[0]).exists():
        pythons += [options.command[0]] if not options.image and options.command[0] != pythons[0] else []
    view = View(env={"TIEOUT_OUTPUT": OUTPUT} | ({"TIEOUT_INPUT": INPUT} if options.input else {}))
    if not options.is_isolated:
        view.libraries = [str(path) for path in python_env(pythons[0]).installed]
        folders = {"TIEOUT_OUTPUT": options.out / OUTPUT[1:], "TIEOUT_INPUT": options.input}
        view.env = {**os.environ, **{name: str(path) for name, path in folders.items() if path}}
        return view
    view.env |= {"HOME": "/tmp", "TMPDIR": "/tmp", "LANG": "C.UTF-8", "PYTHONDONTWRITEBYTECODE": "1"}
    implied = [] if options.image else _host_software(pythons, view)
    view.shown = [str(path) for path in _outermost([*implied, *options.mounts])]
    view.binds = [Bind(Path(path), Path(path)) for path in view.shown]
    own_keys = sorted(default_key_path().parent.resolve().glob("*.pem"))  # a person approves with one
    hidden = list(dict.fromkeys([options.out, options.signing_key, *own_keys]))
    masks = _masks([Bind(path, path) for path in _outermost(implied)], [Path.home()], scratch)
    if options.input:
        view.binds.append(Bind(options.input, Path(INPUT)))
    if masks:  # the home folder lies within the system's, so what it holds for the run is mounted again
        masks += [
            Bind(path, path) for path in [*implied, *options.mounts] if path.is_relative_to(Path.home())
        ]
    view.binds += masks + _masks(view.binds, hidden, scratch)
    view.binds += _own_files(scratch, whole_system=not options.image)
    return view


def _host_software(pythons: list[str], view: View) -> list[Path]:
    envs = [python_env(python) for python in pythons]
    search = [Path(entry) for entry in os.environ.get("PATH", "").split(":") if entry.startswith("/")]
    optional = [Path(*entry.parts[:3]) for entry in search if entry.parts[1:2] == ("opt",)]
    etc = [path for pattern in _ETC for path in Path("/etc").glob(pattern)]
    installed = [path for env in envs for path in env.installed] + parts_of(Path(sys.base_prefix))
    installed += [part for prefix in optional for part in parts_of(prefix)]
    software = [path for path in (*SYSTEM, *etc, *installed) if path.exists()]
    visible = [str(entry) for entry in search if any(map(entry.is_relative_to, software))]
    view.env["PATH"] = ":".join(dict.fromkeys([str(envs[0].bin), *visible, *_PATH]))
    if envs[0].user_base:
        view.env["PYTHONUSERBASE"] = envs[0].user_base
    view.libraries = [str(path) for path in dict.fromkeys(installed)]
    return software + [path for env in envs for path in env.editable]


def _outermost(paths: Iterable[Path]) -> list[Path]:
    found: list[Path] = []
    for path in sorted(set(paths)):
        if not any(map(path.is_relative_to, found)):
            found.append(path)
    return found


def _masks(binds: list[Bind], hidden: list[Path], scratch: Path) -> list[Bind]:
    """Cover each hidden path, wherever a mount would show it, with an empty one."""
    (scratch / "folder").mkdir(exist_ok=True)
    (scratch / "file").touch()
    return [
        Bind(scratch / ("folder" if real.is_dir() else "file"), bind.target / real.relative_to(source))
        for bind in binds
        for source in [bind.source.resolve()]
        for real in map(Path.resolve, hidden)
        if real.exists() and real.is_relative_to(source)
    ]


def _own_files(scratch: Path, whole_system: bool) -> list[Bind]:
    user = inside_user()
    # With a resolver on loopback a query is sent before it fails, so the trace gets the name.
    files = {"resolv.conf": "nameserver 127.0.0.1\noptions attempts:1 timeout:1\n"}
    if whole_system:
        files["hosts"] = f"127.0.0.1 localhost {HOSTNAME}\n::1 localhost\n"
        files["nsswitch.conf"] = "passwd: files\ngroup: files\nhosts: files dns\n"
        files["passwd"] = f"user:x:{user}:{os.getegid() or user}::/tmp:/bin/sh\n"
        files["group"] = f"user:x:{os.getegid() or user}:\n"
    for name, content in files.items():
        (scratch / name).write_text(content)
    own = [Bind(LAUNCHER, OWN / LAUNCHER.name), Bind(scratch / "control", OWN / "control")]
    return own + [Bind(scratch / name, Path("/etc", name)) for name in files]


def launch_arguments(python: str, folder: Path, socket: Path) -> list[str]:
    return [python, "-I", "-S", "-B", str(folder / LAUNCHER.name), str(socket)]


def bare_python() -> str:
    return os.path.realpath(sys.executable)
