#!/usr/bin/env bash
# try_packages.sh BUILD installs what package.sh made, each kind into a new minimal Debian, and uses it there as an
# ordinary user. It needs root, and leaves a picture of each window beside the packages.
set -euo pipefail
packages=$(realpath "$1/packages")

# A mount namespace of its own keeps every root's /proc and /dev from outliving the script.
[[ ${2:-} == unshared ]] || exec unshare --mount "$0" "$1" unshared
roots=$(mktemp -d)
mount -t tmpfs none "$roots"
trap 'umount --lazy "$roots" && rmdir "$roots"' EXIT

new_root() {
    root=$roots/$1
    cp -a "$roots/base" "$root"
    mount -t proc none "$root/proc"
    mount --rbind /dev "$root/dev"
    cp "$packages"/*.{deb,tar.gz} "$root/tmp"
    as_root 'useradd --create-home ada && apt-get update'
}

as_root() {
    chroot "$root" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive bash -ec "$1" >"$roots/log" 2>&1 ||
        { cat "$roots/log" && false; }
}

as_user() {
    chroot --userspec=ada:ada "$root" env -i "PATH=/home/ada/an app/bin:/usr/bin" HOME=/home/ada USER=ada LANG=C.UTF-8 \
        bash -eo pipefail -c "cd; $1"
}

try_demo() {
    as_user 'belay init ops --demo && belay demo -w ops --approve 2>&1 && belay audit list -w ops | grep executed &&
        belay audit verify -w ops' | tail -n 2
}

# try_window PICTURE
try_window() {
    cat >"$root/tmp/window.sh" <<'SCRIPT'
belay-desktop -w ops &
timeout 60 xdotool search --sync --onlyvisible --name Belay >/dev/null
until [[ -f ops/.belay/engine.json ]]; do kill -0 $! && sleep 0.1; done
belay ask -w ops 'How many depots are there?'
xwd -root -silent >window.xwd
kill $!
SCRIPT
    as_user "xvfb-run --auto-servernum --server-args='-screen 0 1440x900x24' bash -e /tmp/window.sh"
    cp "$root/home/ada/window.xwd" "$packages/$1.xwd"
}

readonly apt='apt-get install -y --no-install-recommends' display='xvfb xauth xdotool x11-apps'
debootstrap --variant=minbase bookworm "$roots/base" >/dev/null

echo "== belay"
new_root debs
as_root "$apt /tmp/belay_*.deb
    if dpkg-query --show | grep -E '^(libqt6gui|libx11)'; then false; fi
    runuser -u belay -- belay init /var/lib/belay --demo"
try_demo

echo "== belay-desktop"
as_root "$apt /tmp/belay-desktop_*.deb $display"
try_window deb
as_root 'apt-get purge -y belay && test -f /var/lib/belay/belay.json'

echo "== the archive"
new_root archive
as_user 'tar xf /tmp/belay-*.tar.gz && mv belay-* "an app"'
try_demo
as_root "$apt $display fontconfig-config"
try_window archive
echo "All three work."
