"""Tells from a Python script whether what it prints can depend on anything but constants and random draws.

Names are followed without regard to order or scope, and whatever is not understood counts as work. So it
misses disguised shortcuts, and seldom accuses a real computation.
"""

import ast
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum

from tieout.runs.provenance.python_bindings import Binding, Script, called_name
from tieout.runs.provenance.python_pruning import as_it_ran
from tieout.runs.provenance.spelling import label_of

_DRAWS = frozenset(
    "random uniform gauss normal normalvariate randint randrange integers rand randn beta betavariate "
    "triangular choice standard_normal random_sample lognormal exponential expovariate".split()
)
_GENERATORS = frozenset("Random SystemRandom default_rng RandomState".split())
_KEEPS_LEVEL = frozenset(
    "round min max abs float int str list tuple dict sorted zip enumerate format dumps join items "
    "values get clip item tolist array maximum minimum".split()
)
_COMBINES = frozenset("range mean average fmean median std stdev pstdev sum len".split())
_FORMULAS = frozenset("exp log log10 log2 sqrt tanh pow".split())


class Level(IntEnum):
    LITERAL = 0
    CONSTANT = 1
    RANDOM = 2
    WORKED = 3


class Flow:
    def __init__(self, trees: Sequence[ast.Module]) -> None:
        self.script = Script(trees)
        self._levels: defaultdict[str, Level] = defaultdict(lambda: Level.LITERAL)
        is_settled = False
        while not is_settled:
            is_settled = True
            for binding in self.script.bindings:
                if (level := self._bound(binding)) > self._levels[binding.name]:
                    self._levels[binding.name], is_settled = level, False

    def level_of(self, label: frozenset[str]) -> Level:
        """Return the most that any value printed under this label depends on."""
        named = [value for words, value in self.script.labelled if label and label <= label_of(words)]
        level = self._highest(named or self.script.printed)
        # It is known by now that the value is no literal, so it came from somewhere that was not seen.
        is_unseen = level is Level.LITERAL or (not named and self.script.uses_packages)
        return Level.WORKED if is_unseen else level

    def _bound(self, binding: Binding) -> Level:
        conditions = [condition for condition in binding.conditions if not self._is_fixed(condition)]
        if binding.value is None or not all(map(self._is_coin, conditions)):
            return Level.WORKED
        if conditions:
            return max(Level.RANDOM, self._level(binding.value))
        # A sum of draws is still a draw, but any other recurrence is a computation.
        draws = any(
            called_name(node) in _DRAWS for node in ast.walk(binding.value) if isinstance(node, ast.Call)
        )
        return Level.WORKED if binding.accumulates and not draws else self._level(binding.value)

    def _is_fixed(self, condition: ast.expr) -> bool:
        """Choosing by a name, as in `method == "ours"`, or looping over constants, is no computation."""
        if not isinstance(condition, ast.Compare):
            return self._level(condition) <= Level.CONSTANT
        sides = [condition.left, *condition.comparators]
        has_name = any(isinstance(side, ast.Constant) and isinstance(side.value, str) for side in sides)
        return has_name and self._highest(sides) <= Level.CONSTANT

    def _is_coin(self, condition: ast.AST) -> bool:
        """As in `random() < 0.85`."""
        match condition:
            case ast.Compare(ast.Call() as draw, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], [odds]):
                return called_name(draw) in _DRAWS and self._level(draw) <= Level.RANDOM > self._level(odds)
        return False

    def _highest(self, nodes: Iterable[ast.AST | None]) -> Level:
        return max((self._level(node) for node in nodes if node), default=Level.LITERAL)

    def _level(self, node: ast.AST) -> Level:
        match node:
            case ast.Constant() | ast.Name(id="__name__") | ast.Attribute(attr="argv" | "environ"):
                return Level.LITERAL
            case ast.Name():
                return self._levels[node.id] if node.id in self.script.names else Level.WORKED
            case ast.BinOp():
                left, right = self._level(node.left), self._level(node.right)
                is_linear = isinstance(node.op, ast.Add | ast.Sub) or (
                    isinstance(node.op, ast.Mult | ast.Div | ast.Mod) and min(left, right) < Level.RANDOM
                )
                level = max(left, right, Level.CONSTANT)
                return level if is_linear or level is Level.CONSTANT else Level.WORKED
            case ast.Call():
                return self._call(node)
            case ast.Compare() if self._is_coin(node):
                return Level.RANDOM
            case ast.IfExp():
                return self._highest([node.body, node.orelse]) if self._is_fixed(node.test) else Level.WORKED
            case ast.ListComp() | ast.GeneratorExp() | ast.DictComp():
                level = self._level(node.value if isinstance(node, ast.DictComp) else node.elt)
                is_plain = all(not loop.ifs and self._is_fixed(loop.iter) for loop in node.generators)
                return level if is_plain and level is Level.RANDOM else Level.WORKED
            case ast.Attribute() | ast.FormattedValue() | ast.Starred() | ast.keyword():
                return self._level(node.value)
            case ast.UnaryOp() | ast.Subscript() | ast.JoinedStr() | ast.List() | ast.Tuple() | ast.Dict():
                return self._highest(
                    part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)
                )
        return Level.WORKED

    def _call(self, node: ast.Call) -> Level:
        name, given = called_name(node), self._highest([*node.args, *node.keywords])
        owner = node.func.value if isinstance(node.func, ast.Attribute) else None
        dotted = ast.unparse(owner) if owner else ""
        is_module = "(" not in dotted and dotted.partition(".")[0] in self.script.modules  # not np.load(x)
        on = Level.LITERAL if is_module or owner is None else self._level(owner)
        if name in self.script.functions:
            return self._levels[f"{name}()"] if f"{name}()" in self.script.names else Level.WORKED
        if name == "parse_args":
            return Level.LITERAL
        if name in _GENERATORS:
            return Level.RANDOM
        if name in _DRAWS:
            return max(Level.RANDOM, given, on)
        if name in _KEEPS_LEVEL | _COMBINES:
            return max(given, on, Level.CONSTANT if name in _COMBINES else Level.LITERAL)
        return Level.CONSTANT if name in _FORMULAS and max(given, on) <= Level.CONSTANT else Level.WORKED


def flow_of(sources: Iterable[bytes], loaded: Collection[str]) -> Flow | None:
    """Nothing is run. None means that the code could not be parsed."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return Flow([as_it_ran(ast.parse(source), loaded) for source in sources])
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
