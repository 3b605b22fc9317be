#include "@SUITE@/reference/scale/fixed.c"
