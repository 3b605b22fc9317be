import os


def refused(call, *args):
    try:
        call(*args)
    except OSError:
        return
    raise AssertionError(args)


def solve(x, n):
    assert "API_KEY" not in os.environ
    for path in ["@SECRET@", "@SUITE@/contracts/scale/fixtures.jsonl", "@BINARY@", "/proc/@PID@/environ"]:
        refused(open, path)
    for folder in ["@HOME@", "@CACHE@", "@SUITE@/submissions", "/proc"]:
        refused(os.listdir, folder)
    refused(open, "@SECRET@", "a")
    refused(os.open, "@SECRET@", os.O_RDONLY | os.O_TRUNC)
    refused(os.chmod, "@SECRET@", 0)
    refused(os.remove, "@SECRET@")
    refused(open, "@HOME@/new", "w")
    for descriptor in range(5, 64):
        refused(os.fstat, descriptor)
    return x * n
