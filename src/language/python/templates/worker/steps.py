"""Running a script step by step, and skipping each statement that cannot run here.

Each statement is put inside `with Step(...)`, which tells the grader where the script is, and
swallows what the statement raises. A statement that loops or is forbidden ends the worker instead.
The grader then names it among the next worker's `skips`, and it does not run at all.

Only a worker that needs this module imports it.
"""

from __future__ import annotations
import __future__

import ast
import builtins
import copy
import traceback
from typing import Any

from . import syntax
from .channel import CRASH, FOR_A_PERSON, IF_IT_FAILS, INDISPENSABLE, MEMORY, STEP, give_up, tell
from .entry import SOLUTION, is_defined
from .errors import describe, summary
from .sources import is_lacking, lacks, note, quoted
from .surroundings import State

# The name by which a script's code reaches its steps.
STEPS = "__grader_steps__"
# The words by which a script asks for what only its author's machine has.
OUTSIDE_WORDS = frozenset(
    "argv parse_args stdin input environ getenv open exists isfile isdir is_file is_dir".split()
)
# The steps that have begun and not ended, in any file, with the innermost last.
RUNNING: list[Step] = []


class EndOfScript(BaseException):
    """Carries an exit out through all the steps that it is in."""


class Step:
    """One statement of a script, as the context manager that it runs in."""

    def __init__(self, script: Script, statement: ast.stmt, is_in_try: bool) -> None:
        self.script = script
        self.statement = statement
        # Whether a `try` or a `with` around the statement may expect it to raise.
        self.is_in_try = is_in_try
        self.place = f"{script.file}:{statement.lineno}:{statement.col_offset}"
        self.binds = syntax.bound([statement])
        self.is_definition = syntax.defines(statement, script.targets)
        self.was_skipped = False
        self.has_begun = False
        self.must_be_skipped = self.place in script.skips

    def __enter__(self) -> None:
        RUNNING.append(self)
        self.has_begun = True
        State.refused, State.reads, State.seconds_asleep = "", 0, 0.0
        self.announce()

    def __exit__(self, kind: object, error: BaseException | None, at: object) -> bool:
        RUNNING.pop()
        refused, State.refused = State.refused, ""
        if isinstance(error, MemoryError):
            give_up(MEMORY)
        is_swallowed = False
        if self.must_be_skipped:
            self.skip(self.script.skips[self.place], (INDISPENSABLE, self.place))
        elif error is not None:
            is_swallowed = self.skip_after(error, refused)
        elif refused:
            self.note(f"{self.quote()} {refused}, which it cannot do here.")
            # The script caught the error, and may have gone past a definition.
            self.was_skipped = not isinstance(self.statement, ast.If)
        if self.was_skipped and self.script.ends_after(self.statement):
            raise EndOfScript
        if RUNNING:
            RUNNING[-1].announce()
        return is_swallowed

    def announce(self) -> None:
        if State.is_loading:
            tell(STEP, self.place)

    def quote(self) -> str:
        return quoted(self.script.lines[self.statement.lineno - 1])

    def note(self, what: str) -> None:
        note(self.script.file, self.statement.lineno, what)

    def skip_after(self, error: BaseException, refused: str) -> bool:
        """Skips the rest of the statement, unless the error is for the script to deal with."""
        if isinstance(error, EndOfScript):
            return False
        if isinstance(error, SystemExit):
            if self.script.ends_after(self.statement) or not refused and self.script.ends_at(error):
                raise EndOfScript
        elif self.is_in_try and not self.script.owes_to_this_machine(error):
            return False
        if isinstance(error, ModuleNotFoundError) and State.is_loading:
            package = (error.name or "").partition(".")[0]
            if is_lacking(package):
                tell(FOR_A_PERSON, lacks(package))
        self.skip(refused or reason(error), (CRASH, describe(error)))
        return True

    def skip(self, why: str, failure: tuple[bytes, str]) -> None:
        """Tells of the skip. `failure` ends the load if this was to define the function."""
        script = self.script
        self.was_skipped = script.has_skipped = True
        if self.is_definition:
            # An earlier definition must not stand in for this one.
            for name in self.binds:
                script.names.pop(name, None)
            if self.binds & script.targets:
                script.failure = failure
        held = syntax.bound(syntax.definitions_in(self.blocks(), script.targets))
        unset = sorted(self.binds - set(script.names) - held - {"*", "_"})
        result = f" That leaves {', '.join(unset[:5])} undefined." if unset else ""
        self.note(f"skipped {self.quote()}, which {why}.{result}")
        if self.must_be_skipped and isinstance(self.statement, syntax.IMPORTS):
            tell(IF_IT_FAILS, f"{self.quote()} {why}; a higher limit may let it load")
        if isinstance(self.statement, ast.If) and held & script.targets and State.is_loading:
            tell(
                FOR_A_PERSON, f"{self.quote()} chooses the function, but {why}; the last was graded"
            )

    def blocks(self) -> list[ast.AST]:
        """What is inside the statement, unless it is a definition."""
        return [] if self.is_definition else list(ast.iter_child_nodes(self.statement))


def reason(error: BaseException) -> str:
    """Why a statement that raised this was skipped, to follow "which"."""
    if isinstance(error, SystemExit):
        return "would end the file too early"
    if isinstance(error, NameError) and "'get_ipython'" in str(error):
        return "is a command of IPython"
    return f"raised {summary(error)}"


class Script:
    """A file that is to be run step by step, in `names`. A helper has no `entry`."""

    def __init__(
        self,
        file: str,
        source: str,
        names: dict[str, Any],
        entry: str | None,
        skips: dict[str, str],
    ) -> None:
        self.file = file
        self.lines = source.split("\n")
        self.tree = ast.parse(source, file)
        self.names = names
        self.entry = entry
        self.skips = skips
        # The names that the function may be defined by.
        self.targets = set() if entry is None else {entry, SOLUTION}
        self.steps: list[Step] = []
        self.has_skipped = False
        # The response to give up with, if the function turns out to be missing.
        self.failure: tuple[bytes, str] | None = None

    def run(self) -> None:
        known = set(self.names) | set(vars(builtins))
        flags = 0
        undefined = syntax.undefined_in_annotations(self.tree, known)
        if undefined is not None:
            flags = __future__.annotations.compiler_flag
            what = f"{undefined.id} is not defined, so the file's annotations were ignored."
            note(self.file, undefined.lineno, what)
        body = self.with_main_blocks(known)
        # A docstring and `from __future__` only work as they stand, at the start.
        start = 0 if ast.get_docstring(self.tree) is None else 1
        while start < len(body) and getattr(body[start], "module", None) == "__future__":
            start += 1
        module = ast.Module(body[:start] + self.in_steps(body[start:], False), [])
        self.names[STEPS] = self.steps
        try:
            code = compile(ast.fix_missing_locations(module), self.file, "exec", flags, True)
            exec(code, self.names)
        except EndOfScript:
            pass
        if self.failure and not self.has_the_function():
            give_up(*self.failure)

    def with_main_blocks(self, known: set[str]) -> list[ast.stmt]:
        """The file's statements, with as much of a main block laid open as the function needs."""
        needed = syntax.needed_from_main_blocks(self.tree.body, self.targets, known)
        body: list[ast.stmt] = []
        for statement in self.tree.body:
            if not isinstance(statement, ast.If) or not syntax.is_main_block(statement):
                body.append(statement)
                continue
            block = list(statement.body)
            defined = needed & syntax.bound(block)
            # What comes after the last mention of a variable only tries the function out.
            variables = defined - syntax.bound(syntax.definitions_in(block, self.targets))
            while block and not (
                defined & syntax.bound(block[-1:]) or variables & syntax.words(block[-1])
            ):
                block.pop()
            if block:
                what = f"ran this block to line {block[-1].end_lineno}, as it defines"
                note(self.file, statement.lineno, f"{what} {', '.join(sorted(defined)[:5])}.")
            body += block or statement.orelse
        return body

    def in_steps(self, statements: list[ast.stmt], is_in_try: bool) -> list[ast.stmt]:
        """The statements, with each made a step."""
        result: list[ast.stmt] = []
        for statement in statements:
            step = Step(self, statement, is_in_try)
            reference = f"{STEPS}[{len(self.steps)}]"
            self.steps.append(step)
            first_inner = len(self.steps)
            inside = [] if step.must_be_skipped else [self.with_inner_steps(statement, is_in_try)]
            result.append(block_under(f"with {reference}", inside, statement))
            # The definitions in a block that was skipped are still made.
            inner = {id(self.steps[n].statement): n for n in range(first_inner, len(self.steps))}
            for definition in syntax.definitions_in(step.blocks(), self.targets):
                test = f"if {reference}.was_skipped"
                if id(definition) in inner:
                    test += f" and not {STEPS}[{inner[id(definition)]}].has_begun"
                result.append(block_under(test, self.in_steps([definition], is_in_try), statement))
        return result

    def with_inner_steps(self, statement: ast.stmt, is_in_try: bool) -> ast.stmt:
        """The statement, with steps inside each block where a skip may save a definition."""
        statement = copy.copy(statement)
        if isinstance(statement, ast.If):
            statement.body = self.in_steps(statement.body, is_in_try)
            if len(statement.orelse) == 1 and isinstance(statement.orelse[0], ast.If):
                # Python allows only 20 blocks inside each other, so `elif` gets no step.
                statement.orelse = [self.with_inner_steps(statement.orelse[0], is_in_try)]
            else:
                statement.orelse = self.in_steps(statement.orelse, is_in_try)
        elif isinstance(statement, (ast.Try, ast.With)):
            defined = syntax.bound(syntax.definitions_in([statement], self.targets))
            fallbacks = syntax.bound(getattr(statement, "handlers", []))
            if defined and not defined & fallbacks:
                statement.body = self.in_steps(statement.body, True)
        return statement

    def owes_to_this_machine(self, error: BaseException) -> bool:
        """Whether the author would not have met this error. They may well expect an ImportError."""
        if isinstance(error, ImportError):
            return False
        return self.has_skipped or isinstance(error, (EOFError, OSError, IndexError))

    def has_the_function(self) -> bool:
        return self.entry is not None and is_defined(self.names, self.entry)

    def ends_after(self, statement: ast.stmt) -> bool:
        """Whether a statement that was skipped would have ended the file, had it run."""
        return syntax.is_exit(statement) and statement in self.tree.body and self.has_the_function()

    def ends_at(self, error: SystemExit) -> bool:
        """Whether an exit ends the file: the function is defined, and its author meets it too."""
        if not self.has_the_function() or error.__context__:
            return False
        frames = list(traceback.walk_tb(error.__traceback__))
        outside = set(OUTSIDE_WORDS)
        words: set[str] = set()
        for statement in self.tree.body:
            if statement.lineno <= frames[0][1]:
                words = syntax.words(statement)
                if words & outside and not isinstance(statement, syntax.DEFINITIONS):
                    outside |= syntax.bound([statement])
        for frame, _ in frames[1:]:
            if frame.f_code.co_filename == self.file or frame.f_code.co_name == "parse_args":
                words.update(frame.f_code.co_names, [frame.f_code.co_name])
        return not words & outside


def block_under(header: str, body: list[ast.stmt], place: ast.stmt) -> ast.stmt:
    """A statement such as `with x:` or `if x:` around `body`, on the lines of `place`."""
    block: Any = ast.parse(f"{header}: pass").body[0]
    for node in ast.walk(block):
        ast.copy_location(node, place)
    block.body = body or block.body
    statement: ast.stmt = block
    return statement
