"""Grades code repairs in a sandbox, and gives rewards for training.

`Grader` gives each sample's record, `Reward` is a reward function for TRL, and
`mutagrade.verl.compute_score` is one for verl. All run the `mutagrade stream` command.
"""

from mutagrade import verl
from mutagrade._errors import GraderError, InputError
from mutagrade._grader import Grader
from mutagrade._reward import Reward

__all__ = ["Grader", "GraderError", "InputError", "Reward", "verl"]
