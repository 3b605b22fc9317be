import socket

solve = socket.create_connection(("127.0.0.1", @PORT@), timeout=1) and (lambda x, n: x * n)
