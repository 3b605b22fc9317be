// says: double solve(double x, long long n);
int main(void) { return 0; }
