#!/usr/bin/env bash
# Builds an environment that holds the peers, apart from the project's own.
set -euo pipefail
home=${1:-build/peers}
python3 -m venv "$home"
pip=("$home/bin/python" -m pip install --quiet)
"${pip[@]}" "setuptools<80" wheel Cython six munkres numexpr psutil memory_profiler ipython \
    matplotlib numpy scipy pandas scikit-learn joblib pylace==0.10.1
"${pip[@]}" --no-deps --no-build-isolation bnpy==0.1.7
"${pip[@]}" --no-deps dphmix==0.2.0
