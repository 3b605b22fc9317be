def solve(year):
    count = 0
    for y in range(4, year + 1, 4):
        if y % 100 != 0 or y % 400 == 0:
            count += 1
    print(count)
