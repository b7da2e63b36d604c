#!/usr/bin/env bash
# Installs PostgreSQL, SeaweedFS and Compose from conda-forge and PgBouncer from Debian, and runs the tests that start them.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(postgresql=18 seaweedfs=4.18 docker-compose)
# PostgreSQL does not run as root, and the user that it then runs as cannot read root's home.
home=$([[ $EUID == 0 ]] && echo /opt || echo "${XDG_CACHE_HOME:-$HOME/.cache}")
tools=${STACK_TOOLS:-$home/shelftalk-stack}

if [[ $(cat "$tools/.installed" 2>/dev/null) != "${packages[*]}" ]]; then
    installer=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "make test-stack needs micromamba, mamba or conda on the PATH" >&2
        exit 2
    }
    echo "Installing ${packages[*]} into $tools"
    "$installer" create --yes --prefix "$tools" --override-channels --channel conda-forge "${packages[@]}" >/dev/null
    echo "${packages[*]}" >"$tools/.installed"
fi
# conda-forge does not have it.
if ! PATH=$PATH:/usr/sbin command -v pgbouncer >/dev/null; then
    command -v apt-get >/dev/null || {
        echo "make test-stack needs pgbouncer on the PATH" >&2
        exit 2
    }
    echo "Installing pgbouncer with apt-get"
    as_root=$([[ $EUID == 0 ]] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends pgbouncer >/dev/null
fi
STACK_TOOLS=$tools OMP_NUM_THREADS=1 .venv/bin/pytest "${@:-tests/stack}"
