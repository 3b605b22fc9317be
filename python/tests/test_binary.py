"""The package's program is linked in its own way, and must still run solvers as any build does."""

from mutagrade import Grader
from support import RIGHT, RIGHT_C, SuiteTest, sample

RUST = "fn solve(x: i64) -> i64 { std::panic::catch_unwind(|| panic!()).unwrap_or(2 * x) }"
CPP = "long solve(long x) { try { throw 2 * x; } catch (long twice) { return twice; } }"
# The division is a call into libgcc.
WIDE_C = "long solve(long x) { volatile __int128 wide = 4 * x, two = 2; return wide / two; }"
THROWS_WHILE_LOADING = """\
#include <stdexcept>
long factor = []() -> long { throw std::runtime_error("no factor"); }();
long solve(long x) { return factor * x; }
"""
# Only the first bytes of a block are the allocator's own.
READS_UNSET_MEMORY = """\
#include <stdlib.h>
long solve(long x) { volatile long *block = malloc(4096); return 2 * x + block[100]; }
"""


class BinaryTest(SuiteTest):
    def grade(self, code, language):
        with Grader(self.suite) as grader:
            return grader.grade([sample(code, language=language)])[0]

    def test_every_language_runs(self):
        solvers = [(RIGHT, "python"), (RIGHT_C, "c"), (WIDE_C, "c"), (CPP, "cpp"), (RUST, "rust")]
        for code, language in solvers:
            record = self.grade(code, language)
            self.assertEqual(record["verdict"], "pass", record["message"])

    def test_an_exception_that_reaches_the_worker_is_named(self):
        self.assertIn("no factor", self.grade(THROWS_WHILE_LOADING, "cpp")["message"])

    def test_a_solver_gets_the_programs_malloc(self):
        self.assertEqual(self.grade(READS_UNSET_MEMORY, "c")["verdict"], "wrong")
