"""`tieout init agents`: the standing rule, the auditor and the hook, for Claude Code and Codex."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tieout.errors import TieoutError
from tieout.integrations.setup import wording
from tieout.writing import write_atomically

HOOK_COMMAND = "tieout hook"
_LARGEST = 1_000_000
_MARK = "\ufeff"
_IMPORT = re.compile(r"(?:^|\s)@(?:\./)?AGENTS\.md(?!\S)")
_RUNS_THE_HOOK = re.compile(r"\btieout(?:\.exe)?[\"']? hook\b")


class Agent(NamedTuple):
    signs: tuple[str, ...]
    """A project that has one of these uses this agent."""
    auditor: str
    auditor_text: str
    hooks: str


AGENTS = {
    "claude": Agent(
        ("CLAUDE.md", ".claude"),
        f".claude/agents/{wording.AUDITOR_NAME}.md",
        wording.CLAUDE_AUDITOR,
        ".claude/settings.json",
    ),
    "codex": Agent(
        (".codex",), f".codex/agents/{wording.AUDITOR_NAME}.toml", wording.CODEX_AUDITOR, ".codex/hooks.json"
    ),
}


class Change(NamedTuple):
    path: Path
    what: str
    text: str | None
    """The file's new content, or None if it has this already."""


def set_up_agents(folder: Path, names: Sequence[str], command: str, hook: bool) -> list[Change]:
    """Nothing is written unless every file could be read. Without `names`, the folder shows the agents."""
    found = [name for name, agent in AGENTS.items() if any((folder / sign).exists() for sign in agent.signs)]
    names = list(dict.fromkeys(names or found or AGENTS))
    changes = list(_rules(folder, names, wording.RULE.format(command=command)))
    for agent in map(AGENTS.__getitem__, names):
        is_there = _text_of(folder, agent.auditor) is not None
        text = None if is_there else agent.auditor_text.format(command=command)
        changes.append(Change(folder / agent.auditor, "the auditor", text))
        if hook:
            changes.append(Change(folder / agent.hooks, "the hook", _with_hook(folder, agent.hooks)))
    for change in changes:
        if change.text is not None:
            real = Path(os.path.realpath(change.path))
            real.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(real, change.text.encode(errors="surrogateescape"))
    return changes


def _rules(folder: Path, names: Sequence[str], rule: str) -> Iterator[Change]:
    """Claude Code reads CLAUDE.md, which may import AGENTS.md or link to it. Other agents read AGENTS.md."""
    shared_path, own_path = folder / "AGENTS.md", folder / "CLAUDE.md"
    shared, own = _text_of(folder, "AGENTS.md"), _text_of(folder, "CLAUDE.md")
    follows = os.path.realpath(own_path) == os.path.realpath(shared_path) or _IMPORT.search(own or "")
    is_shared = bool(shared is not None or follows or "codex" in names)
    if is_shared:
        yield Change(shared_path, "the rule", _with_rule(shared or "", rule))
    if "claude" in names and not follows:
        if own is None and is_shared:
            yield Change(own_path, "an import of AGENTS.md", "@AGENTS.md\n")
        else:
            yield Change(own_path, "the rule", _with_rule(own or "", rule))


def _with_rule(text: str, rule: str) -> str | None:
    """A rule that is there stays as it is, since the user may have reworded it."""
    if wording.MARKER in text:
        return None
    ending = _line_end(text)
    gap = "" if not text.strip(_MARK) or text.endswith(ending * 2) else ending * (2 - text.endswith(ending))
    return text + gap + rule.replace("\n", ending)


def _with_hook(folder: Path, name: str) -> str | None:
    text = _text_of(folder, name) or ""
    try:
        settings = json.loads(text.lstrip(_MARK).strip() or "{}", object_pairs_hook=_without_repeats)
        stops = settings.setdefault("hooks", {}).setdefault("Stop", [])
        if any(_RUNS_THE_HOOK.search(hook.get("command", "")) for s in stops for hook in s.get("hooks", ())):
            return None
        stops.append({"hooks": [{"type": "command", "command": HOOK_COMMAND}]})
    except (ValueError, RecursionError) as error:
        raise TieoutError(f"{folder / name}: is not valid JSON ({error}); nothing was changed") from error
    except (AttributeError, TypeError) as error:
        raise TieoutError(f"{folder / name}: hooks.Stop is no list of hooks; nothing was changed") from error
    indent = re.search(r"\n([ \t]+)\S", text)
    written = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    # Half of a surrogate pair has no UTF-8, so it goes back as the escape that it was.
    written = re.sub("[\ud800-\udc7f\udd00-\udfff]", lambda half: ascii(half[0])[1:-1], written)
    return _MARK * text.startswith(_MARK) + written.replace("\n", _line_end(text))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Writing the file back would lose all but the last."""
    found = dict(pairs)
    if len(found) < len(pairs):
        raise ValueError("a key occurs twice")
    return found


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _text_of(folder: Path, name: str) -> str | None:
    """Return None if there is no such file. The text encodes back to the very same bytes."""
    path = folder / name
    real = Path(os.path.realpath(path))
    if not real.is_relative_to(folder.resolve()):
        raise TieoutError(f"{path}: leads outside the project; nothing was changed")
    if not os.path.lexists(real):
        if not next(above for above in real.parents if os.path.lexists(above)).is_dir():
            raise TieoutError(f"{path}: a file stands in place of its folder; nothing was changed")
        return None
    if not real.is_file() or real.stat().st_size > _LARGEST:
        raise TieoutError(f"{path}: is not a file of at most {_LARGEST // 10**6} MB; nothing was changed")
    if b"\0" in (data := real.read_bytes()):
        raise TieoutError(f"{path}: is not UTF-8 text; save it as UTF-8. Nothing was changed")
    return data.decode(errors="surrogateescape")
