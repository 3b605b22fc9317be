"""Runs a benchmark's Python, to learn a task's inputs and what its canonical solution gives."""

from __future__ import annotations

import ast
import copy
import functools
import inspect
import json
import pickle
import time
from typing import Any, Callable

Arguments = list[Any]
Function = Callable[..., Any]
# The types that an argument's examples have at each depth, from the argument itself down.
Shape = list[set[type]]


def describe(line: str, solution: str) -> dict[str, Any]:
    """All that the importer needs of a task, but for its results. `facts.rs` reads it."""
    task = json.loads(line)
    entry = task["entry_point"]
    parameters = inspect.signature(defined(solution)[entry])
    facts = {"prelude": prelude(task["prompt"], entry), "statement": statement(task)}
    if "base_input" in task:
        facts.update(listed_inputs(task, solution, parameters))
    else:
        facts.update(tested_inputs(task, solution))
    return with_defaults(facts, parameters)


def measure(
    solution: str, entry: str, checker: str, args: Arguments, most_bytes: int
) -> tuple[float, int, bool, Any]:
    """A call's CPU seconds, its result's size, and whether the checker accepts that result.

    The result itself is last, unless it has over `most_bytes`.
    """
    function = defined(solution)[entry]
    given = copy.deepcopy(args) if checker else args
    start = time.process_time()
    result = function(*given)
    seconds = time.process_time() - start
    try:
        size = len(pickle.dumps(result))
    except (pickle.PicklingError, TypeError, AttributeError):
        size = 0  # It is no plain value, though the worker may know one that it stands for.
    is_accepted = not checker or defined(checker)["accepts"](args, result, result) is True
    return seconds, size, is_accepted, result if size <= most_bytes else None


@functools.cache
def defined(source: str) -> dict[str, Any]:
    """The names that some code defines."""
    names: dict[str, Any] = {"__name__": "benchmark"}
    exec(source, names)
    return names


def definition(source: str, entry: str) -> ast.FunctionDef | None:
    for node in ast.parse(source + "\n" + filler(source)).body:
        if isinstance(node, ast.FunctionDef) and node.name == entry:
            return node
    return None


def filler(source: str) -> str:
    """A body, for a prompt that ends with its function's header."""
    return "    pass" if source.rstrip().endswith(":") else ""


def prelude(prompt: str, entry: str) -> str:
    """The prompt's imports and helpers, which is all of it but the function."""
    lines = prompt.split("\n")
    function = definition(prompt, entry)
    if function:
        first = min([function.lineno, *(node.lineno for node in function.decorator_list)])
        del lines[first - 1 : function.end_lineno]
    rest = "\n".join(lines).strip()
    has_code = any(not isinstance(node, ast.Expr) for node in ast.parse(rest).body)
    return rest + "\n" if has_code else ""


def statement(task: dict[str, Any]) -> str:
    """The function's docstring. A prompt that has no function is a docstring itself."""
    function = definition(task["prompt"], task["entry_point"])
    for node in (function or ast.parse(task["prompt"])).body:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return inspect.cleandoc(str(node.value.value))
    return str(task["prompt"]).strip()


def with_defaults(facts: dict[str, Any], parameters: inspect.Signature) -> dict[str, Any]:
    """Names the arguments that any input has, and fills in those that another one leaves out."""
    inputs = facts["visible"] + facts["hidden"]
    used = list(parameters.parameters.values())[: max(map(len, inputs), default=0)]
    for args in inputs:
        args.extend(it.default for it in used[len(args) :] if it.default is not it.empty)
    return {**facts, "names": [parameter.name for parameter in used]}


# Tests that are code


def run_test(
    test: str, solution: str, entry: str, change: Function = lambda result: result
) -> list[Arguments]:
    """Runs a test on the canonical solution, with each result changed, and gives its calls."""
    function = defined(solution)[entry]
    calls = []

    def candidate(*args: Any, **keywords: Any) -> Any:
        bound = inspect.signature(function).bind(*args, **keywords)
        if keywords:
            bound.apply_defaults()
        calls.append(copy.deepcopy(list(bound.args)))
        return change(function(*args, **keywords))

    names = {**defined(solution), entry: candidate}
    exec(test, names)
    if not calls:
        names["check"](candidate)
    return calls


def tested_inputs(task: dict[str, Any], solution: str) -> dict[str, Any]:
    """The calls that a task's test makes, and which results it takes besides the canonical ones."""
    test, entry = task["test"], task["entry_point"]

    def passes(change: Function) -> bool:
        try:
            run_test(test, solution, entry, change)
        except Exception:
            return False
        return True

    calls = run_test(test, solution, entry)
    results = [defined(solution)[entry](*copy.deepcopy(args)) for args in calls]
    are_bools = all(type(result) is bool for result in results)
    are_lists = all(type(result) is list for result in results)
    if are_bools and passes(lambda result: "yes" if result else None):
        leniency = "truth"
    elif are_bools and not passes(int):
        leniency = "bool"
    elif are_lists and passes(tuple):
        leniency = "sequence"
    else:
        leniency = "equal"
    distinct = list({repr(args): args for args in calls}.values())
    return {"visible": distinct, "hidden": [], "leniency": leniency, "tolerance": tolerance(test)}


def tolerance(test: str) -> float:
    """The least bound that a test puts on a difference, as in `abs(x - y) < 1e-6`, or else 0."""
    bounds = []
    for node in ast.walk(ast.parse(test)):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.Lt, ast.LtE)):
            bound = getattr(node.comparators[0], "value", None)
            is_absolute = isinstance(node.left, ast.Call) and "abs" in ast.unparse(node.left.func)
            if is_absolute and isinstance(bound, float):
                bounds.append(bound)
    return min(bounds, default=0.0)


# Tests that are lists of inputs


def listed_inputs(
    task: dict[str, Any], solution: str, parameters: inspect.Signature
) -> dict[str, Any]:
    """The base and the plus inputs, with the types that JSON has lost, and the precondition."""
    precondition = precondition_source(task.get("contract", ""), solution, parameters)
    base = list(task["base_input"])
    inputs = base + list(task.get("plus_input") or [])
    if "assertion" in task:
        examples = run_examples(task["assertion"], solution, task["entry_point"])
        valid = defined(f"{task['prompt']}\n{precondition}")["valid"] if precondition else None
        inputs = restored(inputs, examples, valid)
    return {
        "visible": inputs[: len(base)],
        "hidden": inputs[len(base) :],
        "precondition": precondition,
        "leniency": "equal",
        "tolerance": float(task.get("atol") or 0),
    }


def precondition_source(contract: str, solution: str, parameters: inspect.Signature) -> str:
    """An `inputs.py` whose `valid` has the contract's assertions, or nothing if there are none."""
    if not contract.strip():
        return ""
    unannotated = [it.replace(annotation=it.empty) for it in parameters.parameters.values()]
    module = ast.parse(f"def valid{inspect.Signature(unannotated)}:\n{contract}")
    used = set()
    for node in ast.walk(module):
        if isinstance(node, ast.Assert):
            node.msg = None
        elif isinstance(node, ast.Name):
            used.add(node.id)
    imports = []
    for node in ast.parse(solution).body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            if used & {alias.asname or alias.name for alias in node.names}:
                imports.append(ast.unparse(node) + "\n")
    return "".join(imports) + ast.unparse(module) + "\n    return True\n"


def run_examples(assertions: str, solution: str, entry: str) -> list[Arguments]:
    """The calls that the assertions make. Whether they hold does not matter."""
    # Some use `math` without importing it.
    module = ast.parse(f"import math\n{assertions}")
    for index, node in enumerate(module.body):
        if isinstance(node, ast.Assert):
            module.body[index] = ast.Expr(node.test)
    return run_test(ast.unparse(module), solution, entry)


def restored(
    inputs: list[Arguments], examples: list[Arguments], valid: Function | None
) -> list[Arguments]:
    """The inputs as JSON has them, or with the examples' types if more of them are then valid."""
    shapes = [shape_of(list(values)) for values in zip(*examples)]
    readings = [inputs]
    for repeats, has_numbers in [(False, False), (True, False), (False, True)]:
        read = functools.partial(restore, repeats=repeats, has_numbers=has_numbers)
        readings.append([list(map(read, args, padded(shapes, args))) for args in inputs])
    return max(readings, key=lambda reading: sum(holds(valid, args) for args in reading))


def padded(shapes: list[Shape], args: Arguments) -> list[Shape]:
    return shapes + [[] for _ in args[len(shapes) :]]


def holds(valid: Function | None, args: Arguments) -> bool:
    try:
        return valid is None or bool(valid(*copy.deepcopy(args)))
    except Exception:
        return False


def shape_of(values: list[Any]) -> Shape:
    if not values:
        return []
    inner: list[Any] = []
    for value in values:
        if isinstance(value, dict):
            inner.extend(value.values())
        elif isinstance(value, (list, tuple, set)):
            inner.extend(value)
    return [set(map(type, values)), *shape_of(inner)]


def restore(value: Any, shape: Shape, repeats: bool, has_numbers: bool) -> Any:
    """A value from JSON, whose lists are tuples or sets wherever the examples have only those.

    With `repeats`, the examples' deepest container stands for all below it. With `has_numbers`, a
    string is read as a number wherever the examples have no string.
    """
    kinds = shape[0] if shape else set()
    below = shape[1:]
    if repeats and not any(level & {list, tuple, set} for level in below):
        below = [kinds]
    if isinstance(value, dict):
        return {key: restore(item, below, repeats, has_numbers) for key, item in value.items()}
    if isinstance(value, str) and has_numbers and str not in kinds:
        return as_number(value)
    if not isinstance(value, list):
        return value
    items = [restore(item, below, repeats, has_numbers) for item in value]
    containers = kinds & {list, tuple, set}
    if containers == {set} and not any(isinstance(item, (list, dict, set)) for item in items):
        return set(items)
    return tuple(items) if containers == {tuple} else items


def as_number(text: str) -> Any:
    for kind in (float, complex):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
