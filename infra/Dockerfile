# One image for the flows, the API and the Dask workers, on the CPU. Build it from the repository's root.
FROM python:3.11-slim-bookworm

ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1
WORKDIR /source
COPY infra/pins.txt pins.txt
# The usual torch brings 3 GB of CUDA libraries.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-deps --index-url "$TORCH_INDEX" "$(grep '^torch==' pins.txt)"
COPY pyproject.toml README.md ./
COPY components components
COPY configs configs
COPY flows flows
RUN pip install --constraint pins.txt . && useradd --create-home shelftalk

USER shelftalk
WORKDIR /home/shelftalk
EXPOSE 8000
CMD ["shelftalk", "serve", "--host", "0.0.0.0"]
