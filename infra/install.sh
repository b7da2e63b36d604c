#!/usr/bin/env bash
# Installs Shelftalk and its development tools into .venv, at the versions of infra/pins.txt.
set -euo pipefail
cd "$(dirname "$0")/.."

python=${PYTHON:-python3}
"$python" -c 'import sys; sys.exit("Shelftalk needs Python 3.11 or later: try `make PYTHON=python3.11`" if sys.version_info < (3, 11) else 0)'
"$python" -m venv .venv
pip=(.venv/bin/python -m pip install --quiet --disable-pip-version-check --constraint infra/pins.txt)

echo "Installing into .venv; this takes a few minutes"
# On Linux the usual torch brings 3 GB of CUDA libraries, which only a GPU can use.
if [[ $(uname) == Linux ]] && ! nvidia-smi >/dev/null 2>&1; then
    torch="$(grep '^torch==' infra/pins.txt)+cpu"
    # pip's own sources first, for machines that reach only a mirror.
    "${pip[@]}" --no-deps "$torch" 2>/dev/null ||
        "${pip[@]}" --no-deps "$torch" --index-url "${TORCH_CPU_INDEX:-https://download.pytorch.org/whl/cpu}"
fi
"${pip[@]}" --editable '.[dev]'
