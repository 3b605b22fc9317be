# says: while loading
# says: no_such_module
import no_such_module


def solve(x, n):
    return x * n
