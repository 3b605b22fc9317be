"""Tests reward.py against the `mutagrade` on PATH: python3 -m unittest discover examples"""

import faulthandler
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from reward import Reward

SUITE = Path(__file__).resolve().parent.parent
CASE = "backward-euler"
FIXED = (SUITE / "reference" / CASE / "fixed.py").read_text()
BROKEN = (SUITE / "reference" / CASE / "broken.py").read_text()
PROSE = "I cannot see what is wrong with it. Désolé.\n"
SLOW = FIXED + "\nimport time\ntime.sleep(1)\n"


def setUpModule():
    cache = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(cache.cleanup)
    environment = mock.patch.dict(os.environ, MUTAGRADE_CACHE=cache.name)
    environment.start()
    unittest.addModuleCleanup(environment.stop)
    # A deadlock should fail the tests, not hang them.
    faulthandler.dump_traceback_later(300, exit=True)
    unittest.addModuleCleanup(faulthandler.cancel_dump_traceback_later)


class RewardTest(unittest.TestCase):
    def start(self, *options):
        """Starts a Reward for CASE, which is closed when the test ends."""
        reward = Reward("--suite", str(SUITE), "--case", CASE, "--jobs", "2", *options)
        self.addCleanup(reward.close)
        return reward

    def test_only_a_repair_is_rewarded(self):
        reply = f"Use the new velocity:\n\n```python\n{FIXED}```\n"
        scores = self.start()([CASE] * 5, [FIXED, BROKEN, PROSE, reply, ""])
        self.assertEqual(scores, [1.0, 0.0, 0.0, 1.0, 0.0])

    def test_scores_keep_their_order_when_the_first_is_slowest(self):
        self.assertEqual(self.start()([CASE] * 3, [SLOW, BROKEN, PROSE]), [1.0, 0.0, 0.0])

    def test_a_batch_larger_than_the_pipes_and_the_queue(self):
        # The comment makes each completion distinct, so that none comes from the cache.
        texts = [FIXED, BROKEN, PROSE] * 500
        completions = [f"{text}\n# {number}\n" for number, text in enumerate(texts)]
        self.assertEqual(self.start()([CASE] * 1500, completions), [1.0, 0.0, 0.0] * 500)

    def test_one_process_serves_many_calls(self):
        with self.start() as reward:
            self.assertEqual(reward([CASE] * 2, [FIXED, BROKEN]), [1.0, 0.0])
            self.assertEqual(reward([], []), [])
            self.assertEqual(reward([CASE] * 2, [BROKEN, FIXED], "python"), [0.0, 1.0])
        self.assertEqual(reward.process.returncode, 0)

    def test_threads_get_their_own_scores(self):
        reward = self.start()
        with ThreadPoolExecutor(4) as pool:
            scores = pool.map(lambda code: reward([CASE] * 5, [code] * 5), [FIXED, BROKEN] * 4)
        self.assertEqual(list(scores), [[1.0] * 5, [0.0] * 5] * 4)

    def test_forked_workers_get_their_own_scores(self):
        reward = self.start()
        fork = multiprocessing.get_context("fork")
        results = fork.Queue()

        def work(code):
            with reward:
                results.put((code, [reward([CASE], [code])[0] for _ in range(30)]))

        workers = [fork.Process(target=work, args=(code,), daemon=True) for code in (FIXED, BROKEN)]
        for worker in workers:
            worker.start()
        scores = dict(results.get(timeout=120) for _ in workers)
        for worker in workers:
            worker.join()
        self.assertEqual([sum(scores[FIXED]), sum(scores[BROKEN])], [30, 0])
        # The workers closed their copies, which leaves the parent's grader running.
        self.assertEqual(reward([CASE], [FIXED]), [1.0])

    def test_an_unknown_case_raises_and_the_next_call_works(self):
        reward = self.start()
        with self.assertRaisesRegex(ValueError, "completion 1 .*no-such-case"):
            reward([CASE, "no-such-case", CASE], [FIXED] * 3)
        self.assertEqual(reward([CASE], [BROKEN]), [0.0])

    def test_lists_of_different_lengths_raise(self):
        with self.assertRaises(ValueError):
            self.start()([CASE], [FIXED, BROKEN])

    def test_an_error_is_none(self):
        # With nothing else on PATH, there is no compiler.
        with tempfile.TemporaryDirectory() as folder:
            os.symlink(shutil.which("mutagrade"), Path(folder, "mutagrade"))
            code = (SUITE / "reference" / CASE / "fixed.c").read_text()
            with mock.patch.dict(os.environ, PATH=folder), self.start() as reward:
                self.assertEqual(reward([CASE] * 2, [code, ""], "c"), [None, 0.0])

    def test_a_dead_process_raises(self):
        reward = self.start("--no-cache")
        reward([CASE], [FIXED])
        threading.Timer(0.2, reward.process.kill).start()
        for _ in range(2):
            with self.assertRaisesRegex(RuntimeError, "status -9"):
                reward([CASE] * 1500, [SLOW] * 1500)

    def test_an_interrupted_call_leaves_no_scores_for_the_next(self):
        reward = self.start("--no-cache")
        self.addCleanup(signal.signal, signal.SIGALRM, signal.getsignal(signal.SIGALRM))
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with self.assertRaises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            reward([CASE], [SLOW])
        with self.assertRaises(RuntimeError):
            reward([CASE], [BROKEN])


if __name__ == "__main__":
    unittest.main()
