# shellcheck shell=bash
# New Debian systems in folders, with an ordinary user in each. Source this file; do not run it.
# Making and entering one needs root.

# shellcheck source=scripts/lib/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/lib/common.sh"
PATH=$PATH:/usr/sbin:/sbin

((EUID == 0)) || die "this check makes a new system in a folder. Run it with sudo."
readonly platforms=$project_root/build/platforms
readonly kept=$cache_dir/platforms
readonly checkout=/home/tester/stereoscope
mirror=$(apt_mirrors | grep -m 1 /debian/) || die "apt knows no Debian mirror. Run this check on Debian."
# Further folders of this machine to show in the root, each as FOLDER:PLACE.
shown=()

# new_root NAME SUITE [PACKAGE...]
# Sets `root`. It stays if the check fails. Otherwise only downloads and the compiler cache do.
new_root() {
  root=$kept/$1
  install_packages mmdebstrap
  say "Making a new root, $1"
  rm -rf --one-file-system "$root"
  # apt locks its downloads, so roots that run side by side cannot share them.
  mkdir -p "$platforms" "$root-apt/partial" "$kept"/shared/{ccache,conda}
  chown 1000:1000 "$kept"/shared/{ccache,conda}
  trap '(($?)) || rm -rf --one-file-system "$root"' EXIT
  local packages=(ca-certificates iproute2 mount passwd xz-utils "${@:3}")
  mmdebstrap --quiet --dpkgopt=force-unsafe-io --variant=apt --include="${packages[*]}" "$2" "$root" "deb $mirror $2 main"
  # The network is this machine's, so its proxy and its certificates are too.
  apt-config dump | grep -i '^Acquire::.*proxy' >"$root/etc/apt/apt.conf.d/proxy" || true
  cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
  printf '127.0.0.1 localhost %s\n' "$(hostname)" >"$root/etc/hosts"
  in_root 0 sh -c 'update-ca-certificates >/dev/null && useradd --uid 1000 --create-home tester'
  [[ ! -d $root/etc/sudoers.d ]] || echo 'tester ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/tester"
  mkdir -p "$root$checkout" "$root/home/tester/shared/data"
  git -C "$project_root" ls-files -z --cached --others --exclude-standard |
    tar -C "$project_root" --null --files-from=- --ignore-failed-read -cf - | tar -C "$root$checkout" -xf -
  chown -R 1000:1000 "$root/home/tester"
  local data=${STEREOSCOPE_DATA:-$project_root/../shared/data}
  [[ ! -d $data ]] || shown+=("$(realpath "$data"):/home/tester/shared/data")
}

# in_root USER_ID COMMAND...
in_root() {
  local home=/root certificates=/etc/ssl/certs/ca-certificates.crt
  (($1 == 0)) || home=/home/tester
  # Unlike chroot, pivot_root leaves the user able to make the namespaces that the tests need.
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare --mount --pid --fork --kill-child bash -ec '
    root=$1 places=$2
    shift 2
    mount --bind "$root" "$root"
    mount -t proc proc "$root/proc"
    for folder in dev sys; do mount --rbind "/$folder" "$root/$folder"; done
    while IFS=: read -r folder place; do
      mkdir -p "$root$place"
      mount --bind "$folder" "$root$place"
    done <<<"$places"
    cd "$root"
    pivot_root . mnt
    /bin/umount --lazy /mnt
    "$@"
    exit' bash "$root" "$(printf '%s\n' "$kept/shared:/shared" "$root-apt:/var/cache/apt/archives" "${shown[@]}")" \
    /usr/bin/setpriv --reuid "$1" --regid "$1" --clear-groups /usr/bin/env -i -C "$home" HOME="$home" LANG=C.UTF-8 \
    PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin CCACHE_{DIR=/shared/ccache,CONFIGPATH=/etc/ccache.conf} CONDA_PKGS_DIRS=/shared/conda \
    SSL_CERT_FILE=$certificates PIP_CERT=$certificates ${CI:+CI=true STEREOSCOPE_WERROR=1} \
    ${http_proxy:+"http_proxy=$http_proxy"} ${https_proxy:+"https_proxy=$https_proxy"} "${@:2}"
}

# apt_in_root ARGUMENT...
apt_in_root() { in_root 0 env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends "$@" >/dev/null; }

# Camera discovery broadcasts, so no test may run without a network of its own.
expect_private_network() {
  in_root 1000 "$checkout/tests/in-private-network" printenv STEREOSCOPE_PRIVATE_NETWORK >/dev/null ||
    die "the user of this root cannot make a network namespace. Allow unprivileged user namespaces."
}
