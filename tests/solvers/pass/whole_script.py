import json
def solve(x, n):
    return round(x * n, 6)
checks = [solve(2, 2) == 5]
print(json.dumps({"passed": all(checks)}))
if __name__ == "__main__":
    while True:
        pass
raise SystemExit(0 if all(checks) else 1)
