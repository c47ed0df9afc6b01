FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/tienlen UV_PYTHON_DOWNLOADS=never
# The libraries first, so that a change to the site does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --no-dev --no-editable

FROM python:3.11-slim-bookworm
# `serve` runs this Redis itself where no REDIS_URL is given. Backups need a client of compose.yaml's PostgreSQL.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server postgresql-client-15 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /data tienlen
COPY --from=build /opt/tienlen /opt/tienlen
# The code is read-only to this user, so the expert bot's compiled form is kept with the data.
ENV PATH=/opt/tienlen/bin:$PATH TIENLEN_DATA_DIR=/data NUMBA_CACHE_DIR=/data/numba
USER tienlen
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["tienlen"]
CMD ["serve", "--host", "0.0.0.0"]
