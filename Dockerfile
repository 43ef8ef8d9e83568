FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/kappa UV_COMPILE_BYTECODE=1 UV_LINK_MODE=copy
COPY pyproject.toml uv.lock README.md ./
RUN uv sync --locked --no-dev --no-install-project
COPY bot bot
COPY kappa kappa
COPY locales locales
RUN uv sync --locked --no-dev --no-editable

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home kappa && install -d -o kappa -m 700 /data
COPY --from=build /opt/kappa /opt/kappa
ENV PATH=/opt/kappa/bin:$PATH XDG_DATA_HOME=/data HEALTH_PORT=9090
USER kappa
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"HEALTH_PORT\"]}/health', timeout=5)"]
CMD ["kappa-bot", "run"]
