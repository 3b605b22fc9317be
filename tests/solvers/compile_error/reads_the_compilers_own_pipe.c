// says: waits for input
#include "/proc/self/fd/1"
