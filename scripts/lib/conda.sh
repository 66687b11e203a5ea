# shellcheck shell=bash
# Pinned environments from conda-forge. Source this file after common.sh; do not run it.

conda_pins() {
  local platform=linux-64 list
  [[ $(uname -m) == x86_64 ]] || platform=linux-$(uname -m)
  for list; do
    sed -e '/^#/d' -e "s/PLATFORM/$platform/" "${project_root:?}/packaging/conda/$list.txt"
  done
}

# Prints nothing if there is none. Their `init` commands define a function, which a script does not
# inherit, and these variables.
conda_program() {
  local program
  for program in "${MAMBA_EXE:-}" micromamba "${CONDA_EXE:-}" conda; do
    if has "$program"; then echo "$program" && return; fi
  done
}

# conda_environment LIST...
# Prints the folder of an environment that has these lists of packaging/conda. It belongs to the first
# list, and gains the others when they are first asked for.
conda_environment() {
  local prefix list stamp stamps=() complete=true program pins action=install
  prefix=${cache_dir:?}/conda/$1-$(conda_pins "$1" | digest)
  for list; do
    stamp=$prefix/.has-$list-$(conda_pins "$list" | digest)
    stamps+=("$stamp")
    [[ -e $stamp ]] || complete=false
  done
  if ! $complete; then
    program=$(conda_program)
    [[ -n $program ]] ||
      die "conda-forge has what is missing here, but neither micromamba nor conda is on PATH. Install one of them, which needs no root, and run this again."
    if [[ ! -e ${stamps[0]} ]]; then
      action=create
      rm -rf "$prefix"
    fi
    say "Installing from conda-forge into $prefix: $*"
    mapfile -t pins < <(conda_pins "$@")
    MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$cache_dir/mamba} CONDA_OVERRIDE_GLIBC=2.28 \
      "$program" "$action" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${pins[@]}" >&2 ||
      die "$program could not install these. Check the network, and run this again."
    touch "${stamps[@]}"
  fi
  echo "$prefix"
}

# add_glad PREFIX: conda-forge has only GLAD 1.
add_glad() {
  "$1/bin/python" -c 'import glad.generator.c' 2>/dev/null ||
    "$1/bin/python" -m pip install --quiet --disable-pip-version-check --root-user-action=ignore glad2==2.0.8 >&2 ||
    die "pip could not install glad2. Check the network, and run this again."
}

# cuda_options TOOLKIT: the CMake options that use it, one a line.
cuda_options() {
  local root
  root=$1/targets/$(uname -m)-linux
  [[ -d $root ]] || root=$1/targets/sbsa-linux
  # Only conda-forge's toolkit is whole in that folder.
  [[ -d $root/nvvm ]] || root=$1
  printf '%s\n' "-DCMAKE_CUDA_COMPILER=$1/bin/nvcc" "-DCUDAToolkit_ROOT=$root"
}
