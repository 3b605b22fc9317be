import subprocess


def solve(x, n):
    subprocess.run(["/bin/true"])
    return x * n
