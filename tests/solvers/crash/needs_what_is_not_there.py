# says: while loading
# says: no_such_module
from no_such_module import solve
