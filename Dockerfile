# mutagrade with its four toolchains, for macOS and Windows. docs/install.md says how to use it.

# Debian 12's glibc is old enough for the Gradescope autograder.
FROM rust:1.95-slim-bookworm AS build
COPY . /source
RUN cargo install --locked --path /source --root /installed

# The base image has rustc and gcc.
FROM rust:1.95-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ python3 python3-numpy \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /installed/bin/mutagrade /usr/local/bin/
ENV MUTAGRADE_CACHE=/cache
WORKDIR /course
ENTRYPOINT ["mutagrade"]
