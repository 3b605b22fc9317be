"""The package's exceptions."""


class InputError(ValueError):
    """The suite, an option or a sample needs mending. Trying again will not help."""


class GraderError(RuntimeError):
    """The grader or its machine failed. This says nothing about the code being graded."""
