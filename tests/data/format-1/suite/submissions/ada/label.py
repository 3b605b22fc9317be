def solve(item, extra):
    return item[0], item[1] > 0, extra
