"""`Grader` under threads, forks, pickling, interruptions and its process's death."""

import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

from mutagrade import Grader
from mutagrade._stream import START_LOCK
from support import (
    RIGHT,
    SPINNING,
    WRONG,
    SuiteTest,
    descendants,
    graders,
    processes,
    sample,
    wait_for_a_spinning_solver,
    wait_until,
)

FORK = multiprocessing.get_context("fork")


def total_score(grader, code):
    """Grades some code ten times, in a call each."""
    return sum(grader.grade([sample(code)])[0]["score"] for _ in range(10))


def exit_with_total_score(grader, code):
    with grader:
        sys.exit(int(total_score(grader, code)))


def wait_for_the_end_of(folders):
    wait_until(lambda: set(folders).isdisjoint(sum(processes().values(), [])))


class ProcessesTest(SuiteTest):
    def setUp(self):
        super().setUp()
        self.grader = Grader(self.suite, jobs=2)
        self.addCleanup(self.grader.close)

    def test_threads_share_one_process_and_do_not_wait_for_each_other(self):
        with ThreadPoolExecutor(5) as pool:
            spinning = pool.submit(self.grader.grade, [sample(SPINNING)])
            wait_for_a_spinning_solver()
            totals = pool.map(partial(total_score, self.grader), [RIGHT, WRONG] * 4)
            self.assertEqual(list(totals), [10, 0] * 4)
            self.assertFalse(spinning.done())
            [process_id] = graders()
            os.kill(process_id, signal.SIGKILL)

    def test_forked_children_get_their_own_scores_and_leave_the_parents_grader(self):
        self.grader.start()
        before = graders()
        children = []
        for code in [RIGHT, WRONG] * 2:
            children.append(FORK.Process(target=exit_with_total_score, args=(self.grader, code)))
            children[-1].start()
        self.assertEqual(total_score(self.grader, RIGHT), 10)
        for child in children:
            child.join()
        self.assertEqual([child.exitcode for child in children], [10, 0] * 2)
        self.assertEqual(graders(), before)

    def test_a_fork_while_another_thread_holds_the_locks(self):
        self.grader.start()
        holding, may_let_go, forked = threading.Event(), threading.Event(), threading.Event()

        def hold():
            with self.grader._stream._lock:
                with START_LOCK:
                    holding.set()
                    may_let_go.wait()
                forked.wait()

        threading.Thread(target=hold).start()
        holding.wait()
        threading.Timer(0.2, may_let_go.set).start()
        child = FORK.Process(target=exit_with_total_score, args=(self.grader, RIGHT))
        child.start()
        forked.set()
        child.join()
        self.assertEqual(child.exitcode, 10)

    def test_a_pickled_copy_has_a_process_of_its_own(self):
        self.grader.start()
        with pickle.loads(pickle.dumps(self.grader)):
            self.assertEqual(len(graders()), 2)
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            totals = pool.map(partial(total_score, self.grader), [RIGHT, WRONG])
            self.assertEqual(list(totals), [10, 0])

    def test_death_is_a_fault_and_the_next_call_starts_again(self):
        with ThreadPoolExecutor(1) as pool:
            call = pool.submit(self.grader.grade, [sample(SPINNING, meta=7)] * 2000)
            wait_for_a_spinning_solver()
            [process_id] = graders()
            os.kill(process_id, signal.SIGKILL)
        outcomes = {(each["verdict"], each["score"], each["meta"]) for each in call.result()}
        self.assertEqual(outcomes, {("error", None, 7)})
        self.assertIn("signal 9", call.result()[0]["message"])
        self.assertEqual(total_score(self.grader, RIGHT), 10)

    def test_an_interrupted_call_leaves_nothing_for_the_next(self):
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)

        def interrupt():
            wait_for_a_spinning_solver()
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

        with self.assertRaises(KeyboardInterrupt):
            threading.Thread(target=interrupt).start()
            self.grader.grade([sample(SPINNING)] * 2000)
        self.assertEqual(graders(), {})
        self.assertEqual(total_score(self.grader, RIGHT), 10)

    def test_no_process_outlives_a_grader_that_is_closed_or_dropped(self):
        total_score(self.grader, RIGHT)
        [process_id] = graders()
        family = descendants(process_id)
        self.grader.close()
        self.assertEqual(graders(), {})
        total_score(Grader(self.suite), RIGHT)
        self.assertEqual(graders(), {})
        wait_for_the_end_of(family)

    def test_no_process_outlives_a_killed_python_whose_forked_child_lives_on(self):
        script = (
            "import mutagrade, os, sys\n"
            "grader = mutagrade.Grader(sys.argv[1])\n"
            "grader.start()\n"
            "child = os.fork()\n"
            "if child: print(child, flush=True)\n"
            "sys.stdin.read()\n"
        )
        command = [sys.executable, "-c", script, self.suite]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
            child = python.stdout.readline().decode().strip()
            family = [folder for folder in descendants(python.pid) if folder.name != child]
            self.assertTrue(family)
            python.kill()
            wait_for_the_end_of(family)
