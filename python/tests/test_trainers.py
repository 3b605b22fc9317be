"""`Reward` and `compute_score`, called as TRL and verl call them."""

import importlib.util
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import mutagrade
from mutagrade import GraderError, InputError, Reward
from mutagrade.verl import compute_score
from support import RIGHT, RIGHT_C, WRONG, SuiteTest, graders


def assistant(content, **keys):
    return {"role": "assistant", "content": content, **keys}


class RewardTest(SuiteTest):
    def rewards(self, completions, on_error=None, **columns):
        columns.setdefault("task_id", ["Toy/7"] * len(completions))
        with Reward(self.suite, on_error) as reward:
            return reward(prompts=[""] * len(completions), completions=completions, **columns)

    def test_other_columns_are_ignored(self):
        names = "solution completion completion_ids id meta model finish_reason error turn self"
        columns = {name: [WRONG, RIGHT] for name in names.split()}
        with Reward(self.suite) as reward:
            rewards = reward(
                prompts=["", ""],
                completions=[RIGHT, WRONG],
                task_id=["double", 7],
                trainer_state=object(),
                log_metric=print,
                **columns,
            )
        self.assertEqual(repr(rewards), "[1.0, 0.0]")

    def test_a_chat_is_graded_on_the_assistants_last_text(self):
        call = assistant(None, tool_calls=[{"function": {"arguments": {"code": RIGHT}}}])
        parts = [{"type": "text", "text": RIGHT}, {"type": "thinking", "text": WRONG}]
        chats = [
            [assistant(f"Try this:\n```python\n{RIGHT}```")],
            [assistant(parts)],
            [assistant(WRONG), {"role": "tool", "content": "3 is not 2"}, assistant(RIGHT)],
            [assistant(RIGHT), call],
            [assistant(RIGHT), assistant(WRONG)],
            [call, {"role": "tool", "content": RIGHT}],
            [],
        ]
        self.assertEqual(self.rewards(chats), [1, 1, 1, 1, 0, 0, 0])

    def test_the_language_column_says_what_was_asked_for(self):
        self.assertEqual(self.rewards([RIGHT] * 3, language=["python", "rust", None]), [1, 0, 1])

    def test_a_fault_is_none_or_the_users_number(self):
        self.without_a_c_compiler()
        with self.assertLogs("mutagrade") as logs:
            self.assertEqual(self.rewards([RIGHT_C, WRONG]), [None, 0])
        self.assertIn("failed on 1 of 2", logs.output[-1])
        self.assertEqual(self.rewards([RIGHT_C, WRONG], on_error=-1), [-1, 0])

    def test_bad_input_raises_whatever_on_error_is(self):
        for task_ids, why in [(None, "needs a column"), ([], "0 values"), (["nope"], "nope")]:
            with self.assertRaisesRegex(InputError, why):
                self.rewards([RIGHT], on_error=0, task_id=task_ids)
        with self.assertRaisesRegex(InputError, "is None"):
            self.rewards([None], on_error=0)
        (self.suite / "grader.toml").write_text("limits = ")
        with self.assertRaisesRegex(InputError, "grader.toml"):
            Reward(self.suite, on_error=0)

    def test_a_pickled_copy_keeps_its_name_and_settings(self):
        with Reward(self.suite, on_error=0.5) as reward, pickle.loads(pickle.dumps(reward)) as copy:
            self.assertEqual((copy.__name__, copy.on_error), ("mutagrade", 0.5))
            self.assertEqual(copy(completions=[RIGHT], task_id=["double"]), [1])


def score_and_graders(suite, code):
    return compute_score("toy", code, "double", None, suite=suite), graders()


class VerlTest(SuiteTest):
    def tearDown(self):
        mutagrade.verl._graders.clear()

    def test_threads_share_one_grader(self):
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(partial(score_and_graders, self.suite), [RIGHT, WRONG] * 8))
        self.assertEqual([score for score, _ in results], [1, 0] * 8)
        self.assertEqual(len({process for _, started in results for process in started}), 1)

    def test_each_worker_of_a_pool_has_one_grader_with_one_job(self):
        score_and_graders(self.suite, RIGHT)
        for method in ("fork", "spawn"):
            with ProcessPoolExecutor(3, multiprocessing.get_context(method)) as pool:
                results = list(pool.map(partial(score_and_graders, self.suite), [RIGHT, WRONG] * 9))
            self.assertEqual([score for score, _ in results], [1, 0] * 9)
            all_graders = {}
            for _, started in results:
                all_graders.update(started)
            self.assertIn(len(all_graders), [1, 2, 3])
            for arguments in all_graders.values():
                self.assertIn("--jobs=1", arguments)

    def test_a_fault_raises_unless_the_user_chose_a_number(self):
        self.without_a_c_compiler()
        score = partial(compute_score, "toy", RIGHT_C, "double", suite=self.suite)
        with self.assertRaisesRegex(GraderError, "on_error"):
            score()
        self.assertEqual([score(on_error=0), score(on_error=-1)], [0, -1])

    def test_bad_input_raises_whatever_on_error_is(self):
        with self.assertRaisesRegex(InputError, "nope"):
            compute_score("toy", RIGHT, "nope", suite=self.suite, on_error=0)
        with self.assertRaisesRegex(InputError, "reward_kwargs"):
            compute_score("toy", RIGHT, "double", on_error=0)

    def test_it_works_when_loaded_by_its_path(self):
        spec = importlib.util.spec_from_file_location("custom_module", mutagrade.verl.__file__)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        self.addCleanup(module._graders.clear)
        score = partial(
            module.compute_score,
            data_source="toy",
            solution_str=RIGHT,
            ground_truth="Toy/7",
            reward_router_address=None,
            suite=str(self.suite),
        )
        self.assertEqual(score(extra_info={"num_turns": None}), 1)
        self.assertEqual(score(extra_info={"language": "rust"}), 0)
        with self.assertRaisesRegex(InputError, "solution_str"):
            score(solution_str=None, completion=RIGHT)
        with self.assertRaisesRegex(InputError, "nope"):
            score(cases=["nope"])
