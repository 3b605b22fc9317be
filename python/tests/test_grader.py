"""What `Grader` gives for samples, good and bad."""

import os
from unittest import mock

from mutagrade import Grader, GraderError, InputError
from support import RIGHT, RIGHT_C, WRONG, SuiteTest, sample


class GraderTest(SuiteTest):
    def grade(self, samples, **options):
        with Grader(self.suite, jobs=2, **options) as grader:
            return grader.grade(samples)

    def test_records_keep_their_order_when_the_first_is_slowest(self):
        slow = RIGHT + "import time\ntime.sleep(0.5)\n"
        records = self.grade(sample(code) for code in [slow, WRONG, "No idea, désolé. \ud83d"])
        self.assertEqual([record["verdict"] for record in records], ["pass", "wrong", "invalid"])
        self.assertEqual([record["line"] for record in records], [1, 2, 3])

    def test_ids_and_meta_come_back_as_given(self):
        meta = {"step": 10**40, "tags": {"not JSON"}}
        records = self.grade(
            [sample(RIGHT, id="a"), sample(WRONG, id="a", meta=meta), sample(RIGHT)]
        )
        self.assertEqual([record["score"] for record in records], [1, 0, 1])
        self.assertEqual([record.get("id", "none") for record in records], ["a", "a", "none"])
        self.assertEqual([record.get("meta") for record in records], [None, meta, None])

    def test_a_sample_has_one_record_whatever_else_it_holds(self):
        extra = sample(RIGHT, completions=[WRONG, WRONG], custom_id="x", tensor=object())
        self.assertEqual([record["score"] for record in self.grade([extra])], [1])
        with self.assertRaisesRegex(InputError, "no text under"):
            self.grade([{"task_id": "double", "completions": []}])

    def test_observations_give_each_fixtures_result(self):
        [record] = self.grade([sample(WRONG)], observations=True)
        self.assertEqual([seen["actual"] for seen in record["observations"]], [12])

    def test_a_batch_larger_than_the_pipes_and_the_queue(self):
        padding = "#" * 500
        records = self.grade([sample(RIGHT + padding), sample(WRONG), sample("")] * 700)
        self.assertEqual([record["score"] for record in records], [1, 0, 0] * 700)

    def test_warnings_are_logged_even_if_they_fill_their_pipe(self):
        program = self.suite / "noisy"
        program.write_text("#!/bin/sh\nseq 30000 >&2\nexit 3\n")
        program.chmod(0o755)
        with mock.patch("mutagrade._stream.find_binary", return_value=str(program)):
            with self.assertLogs("mutagrade") as logs:
                with self.assertRaisesRegex(GraderError, "(?s)status 3.*30000"):
                    self.grade([])
        self.assertEqual(len(logs.output), 30000)

    def test_an_unknown_task_raises_and_the_next_call_works(self):
        with Grader(self.suite) as grader:
            with self.assertRaisesRegex(InputError, "sample 1 .*doubel"):
                grader.grade([sample(RIGHT), sample(RIGHT, task_id="doubel")])
            self.assertEqual(grader.grade([sample(WRONG)])[0]["verdict"], "wrong")
            self.assertEqual(grader.grade([]), [])

    def test_a_bad_suite_raises(self):
        with self.assertRaisesRegex(InputError, "has no grader.toml"):
            Grader(self.suite / "contracts")
        (self.suite / "reference/double/fixed.py").write_text(WRONG)
        with self.assertRaisesRegex(InputError, "unsound"):
            self.grade([sample(RIGHT)])
        (self.suite / "contracts/double/contract.toml").write_text("args = ")
        with self.assertRaisesRegex(InputError, "contract.toml"):
            Grader(self.suite).grade([sample(RIGHT)] * 5000)

    def test_a_fault_of_the_grader_or_the_server_has_no_score(self):
        self.without_a_c_compiler()
        records = self.grade([sample(RIGHT_C, id=1), sample(RIGHT, id=2, finish_reason="abort")])
        self.assertEqual(
            [(record["id"], record["verdict"], record["score"]) for record in records],
            [(1, "error", None), (2, "error", None)],
        )

    def test_a_relative_suite_outlives_a_change_of_folder(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.suite)
        grader = Grader(".")
        os.chdir("/")
        with grader:
            self.assertEqual(grader.grade([sample(RIGHT)])[0]["score"], 1)
