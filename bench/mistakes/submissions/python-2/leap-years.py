def solve(year):
    count = 0
    for y in range(1, year):
        if y % 400 == 0 or (y % 4 == 0 and y % 100 != 0):
            count += 1
    return count
