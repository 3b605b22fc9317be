def solve(x0, v0, k, m, c, dt, steps):
    path = [(x0, v0)]
    for _ in range(steps):
        x, v = path[-1]
        # Cramer's rule on the implicit step's two equations.
        determinant = m + dt * c + dt * dt * k
        path.append(((x * (m + dt * c) + dt * m * v) / determinant, (m * v - dt * k * x) / determinant))
    energies = [k * x**2 + m * v**2 for x, v in path]
    return (*path[-1], max(energies) / energies[0] if energies[0] else 0)


if __name__ == "__main__":
    print(solve(1.0, 0.0, 10.0, 1.0, 0.5, 0.1, 3))
