// says: solve_args { double x; int64_t n; }
int main(void) { return 0; }
