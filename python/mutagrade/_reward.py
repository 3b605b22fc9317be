"""`Reward`, a reward function in the form that TRL's trainers call."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import Any, Union

from mutagrade._errors import InputError
from mutagrade._grader import Grader
from mutagrade._stream import log

Message = Mapping[str, Any]
Completion = Union[str, Message, Sequence[Message]]


class Reward:
    """Scores completions against the suite in the folder `suite`, from 0 to 1.

    Where the grader failed, the reward is `on_error`. TRL leaves a None out of training.
    `options` are those of `Grader`.

    The grader starts at once, so that a bad suite or machine raises before training begins.
    """

    def __init__(
        self, suite: str | os.PathLike[str], on_error: float | None = None, **options: Any
    ) -> None:
        # TRL logs the rewards under this name.
        self.__name__ = "mutagrade"
        self.on_error = None if on_error is None else float(on_error)
        self._grader = Grader(suite, **options)
        self._grader.start()

    def __call__(
        self,
        /,
        prompts: object = None,
        completions: Sequence[Completion] | None = None,
        **columns: Any,
    ) -> list[float | None]:
        """Returns each completion's reward, in order.

        The column `task_id` names each completion's case, and an optional column `language` says
        what the answer must be written in. The prompts and all other columns are ignored.
        """
        if completions is None or isinstance(completions, str):
            raise InputError("give a list of completions, as `completions=`")
        if columns.get("task_id") is None:
            raise InputError(
                "the dataset needs a column `task_id`, which names each prompt's case. "
                f"The reward was given: {', '.join(columns) or 'no columns'}"
            )
        task_ids = _column(columns, "task_id", len(completions))
        languages = _column(columns, "language", len(completions))
        samples = []
        for task_id, language, completion in zip(task_ids, languages, completions):
            text = _answer_text(completion)
            samples.append({"task_id": task_id, "language": language, "completion": text})

        rewards = []
        faults = []
        for record in self._grader.grade(samples):
            if record["score"] is None:
                faults.append(record["message"])
                rewards.append(self.on_error)
            else:
                rewards.append(float(record["score"]))
        if faults:
            log.warning(
                "mutagrade: the grader failed on %d of %d completions, so their reward is %s: %s",
                len(faults),
                len(rewards),
                self.on_error,
                faults[0],
            )
        return rewards

    def close(self) -> None:
        """Ends the grader's process. A later call would start another."""
        self._grader.close()

    def __enter__(self) -> Reward:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _column(columns: Mapping[str, Any], name: str, length: int) -> Sequence[Any]:
    """A column's value for each completion. A single string, or none, stands for them all."""
    values = columns.get(name)
    if values is None or isinstance(values, str):
        return [values] * length
    if len(values) != length:
        raise InputError(f"`{name}` has {len(values)} values, for {length} completions")
    return list(values)


def _answer_text(completion: Completion) -> str:
    """The text to grade. Of a chat, that is the last of the assistant's messages that has text.

    What a tool or a user said is not the model's answer, and nor is a call to a tool.
    """
    if completion is None:
        raise InputError("a completion is None, as after a request that failed; leave it out")
    if isinstance(completion, str):
        return completion
    messages = [completion] if isinstance(completion, Mapping) else completion
    for message in reversed(messages):
        if not isinstance(message, Mapping):
            kind = type(message).__name__
            raise InputError(f"a completion must be text or a list of messages, not of {kind}")
        if message.get("role", "assistant") == "assistant":
            text = _content_text(message.get("content"))
            if text.strip():
                return text
    return ""


def _content_text(content: str | Sequence[str | Mapping[str, Any]] | None) -> str:
    """A message's text, which may be in parts, among images and reasoning."""
    if content is None or isinstance(content, str):
        return content or ""
    text = ""
    for part in content:
        if isinstance(part, str):
            text += part
        elif part.get("type", "text") in ("text", "output_text"):
            text += part.get("text") or ""
    return text
