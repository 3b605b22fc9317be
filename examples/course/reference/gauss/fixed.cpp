#include <cmath>
#include <vector>

using Matrix = std::vector<std::vector<double>>;

std::vector<double> gauss(Matrix a, std::vector<double> b) {
    int n = b.size();
    for (int k = 0; k < n; k++) {
        for (int i = k + 1; i < n; i++) {
            if (std::abs(a[i][k]) > std::abs(a[k][k])) {
                std::swap(a[i], a[k]);
                std::swap(b[i], b[k]);
            }
        }
        for (int i = k + 1; i < n; i++) {
            double factor = a[i][k] / a[k][k];
            for (int j = k; j < n; j++) a[i][j] -= factor * a[k][j];
            b[i] -= factor * b[k];
        }
    }
    for (int k = n - 1; k >= 0; k--) {
        for (int j = k + 1; j < n; j++) b[k] -= a[k][j] * b[j];
        b[k] /= a[k][k];
    }
    return b;
}
