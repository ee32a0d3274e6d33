# ttygrade with compilers for C, C++ and Rust. See docs/install.md.
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path . --root /installed

FROM rust:1-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends build-essential cmake libncurses-dev \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /installed/bin/ /usr/local/bin/
WORKDIR /work
ENTRYPOINT ["ttygrade"]
CMD ["--help"]
