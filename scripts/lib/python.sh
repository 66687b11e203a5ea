# shellcheck shell=bash
# Source this file after common.sh; do not run it.

# Each prints the path of a Python that has a file of tests/peers, which it installs once.
peer_python() { python_with requirements.txt; }
ros_python() { python_with ros-requirements.txt; }

python_with() {
  local requirements=${project_root:?}/tests/peers/$1 python=${STEREOSCOPE_PYTHON:-python3} folder
  folder=${cache_dir:?}/python/$(cat "$requirements" <("$python" -VV) | digest)
  if [[ ! -e $folder/complete || ! -x $folder/bin/python ]]; then
    say "Installing the Python packages for the tests"
    "$python" -m venv --clear "$folder" >&2 &&
      "$folder/bin/pip" install --quiet --disable-pip-version-check -r "$requirements" >&2 &&
      touch "$folder/complete" || return
  fi
  echo "$folder/bin/python"
}

# has_python_headers PYTHON
has_python_headers() { [[ -e $("$1" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]]; }
