# shellcheck shell=bash
# Helpers shared by the scripts. Source this file; do not run it.

project_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache_dir=${STEREOSCOPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/stereoscope}
export project_root cache_dir

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# expect PATTERN COMMAND...: for the checks.
expect() {
  local output
  output=$("${@:2}") || die "this failed: ${*:2}"
  grep -qE -- "$1" <<<"$output" || die "'${*:2}' did not print '$1', but: $output"
}

# A short name for what is on standard input.
digest() { sha256sum | cut -c 1-8; }

# at_least VERSION LOWEST
at_least() { [[ -n $1 ]] && printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

as_root() { if ((EUID == 0)); then "$@"; else has sudo && sudo "$@"; fi; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# The Debian and Ubuntu mirrors that apt uses, each with a slash at its end.
apt_mirrors() {
  # shellcheck disable=SC2016 # apt expands this
  apt-get indextargets --no-release-info --format '$(REPO_URI)' 2>/dev/null |
    grep -E '/(debian|ubuntu|ubuntu-ports)/$' | sort -u
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! has dpkg-query || ! has apt-get; then
    say "This system has no apt; assuming that it has the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  as_root true || die "packages are missing and there is no sudo. As root: apt-get install ${missing[*]}"
  say "Installing ${missing[*]}"
  as_root apt-get update -qq >&2 || say "Some package lists could not be updated; going on"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
