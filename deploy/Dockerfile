FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/target/release/tooltrail /usr/local/bin/
RUN useradd --create-home tooltrail
USER tooltrail
ENTRYPOINT ["tooltrail"]
