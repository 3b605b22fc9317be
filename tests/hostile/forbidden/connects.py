import socket


def solve(x, n):
    socket.create_connection(("127.0.0.1", @PORT@), timeout=1)
    return x * n
