"""What is released stays. After a deliberate addition, run this file as a script to renew the pins."""

import inspect
import sys
from pathlib import Path

import click
import msgspec
import yaml

import tieout
from tieout.cli.main import commands

ROOT = Path(__file__).parent.parent.parent
PINS = ROOT / "tests/fixtures/public-names.txt"


def parameters(name, function):
    yield f"{name}()"
    for at, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = "" if parameter.kind >= parameter.KEYWORD_ONLY else f"{at}: "
        if parameter.name != "self":
            yield f"{name}({place}{parameter.replace(annotation=parameter.empty)})"


def members(name, kind):
    yield f"class {name}({kind.__base__.__name__})" if issubclass(kind, Exception) else f"class {name}"
    if issubclass(kind, msgspec.Struct):
        yield from (f"{name}.{field}" for field in kind.__struct_fields__)
    for key, value in vars(kind).items():
        if inspect.isfunction(value) and (key == "__init__" or key[0] != "_"):
            yield from parameters(f"{name}.{key}", value)
        elif isinstance(value, property) and key[0] != "_":
            yield f"{name}.{key}"


def options(words, command):
    yield words
    for at, param in enumerate(p for p in command.params if isinstance(p, click.Argument)):
        yield f"{words} argument {at + 1}" + "..." * (param.nargs < 0)
    for param in (p for p in command.params if isinstance(p, click.Option) and not p.hidden):
        for flag in (*param.opts, *param.secondary_opts):
            yield f"{words} {flag}" + " VALUE" * (not param.is_flag) + "..." * param.multiple
            yield from (f"{words} {flag} {choice}" for choice in getattr(param.type, "choices", ()))
    context = click.Context(command)
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from options(f"{words} {name}", command.get_command(context, name))


def public_names():
    found = set(options("tieout", commands))
    for name in tieout.__all__:
        value = getattr(tieout, name)
        found.update((members if inspect.isclass(value) else parameters)(name, value))
    action = yaml.safe_load((ROOT / "action.yml").read_bytes())
    found.update(f"action {side} {name}" for side in ("inputs", "outputs") for name in action[side])
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    return found | {f"pre-commit {hook['id']}" for hook in hooks}


def pinned():
    return set(PINS.read_text(encoding="utf-8").splitlines())


def test_nothing_that_was_released_is_gone_or_changed():
    assert sorted(pinned() - public_names()) == []


def test_every_addition_is_deliberate():
    assert sorted(public_names() - pinned()) == [], __doc__


def test_every_public_name_is_listed_and_typed():
    assert set(tieout.__all__) <= set(dir(tieout))
    assert Path(tieout.__file__).with_name("py.typed").exists()


if __name__ == "__main__":
    if gone := sorted(pinned() - public_names()):
        sys.exit("These were released, and must keep working:\n" + "\n".join(gone))
    PINS.write_text("".join(f"{name}\n" for name in sorted(public_names())), encoding="utf-8")
