#!/usr/bin/env bash
# package.sh BUILD leaves the Debian packages and the archive of a finished build in BUILD/packages.
set -euo pipefail
umask 022
build=$(realpath "$1")
packages=$build/packages
version=$("$build/bin/belay" --version)
name=belay-${version#* }-linux-$(uname -m)
tree=$packages/$name

# Prints the libraries that the files load, but for the C library's, which belong to the system's loader.
libraries_of() {
    ldd "$@" | awk '$2 == "=>" {print $3}' | sort -u |
        grep -Ev '/(libc|libdl|libm|libmvec|libpthread|libresolv|librt|ld-linux[^/]*)\.so'
}

# bundle FILE FOLDER copies a file of the system into the tree, with the terms and the version of its package.
bundle() {
    local package
    install -D -m 0644 "$1" "$tree/$2/${1##*/}"
    package=$(dpkg-query --search "*/$(basename "$(realpath "$1")")" | sed -n '1s/:.*//p')
    install -D -m 0644 "/usr/share/doc/$package/copyright" \
        "$tree/share/doc/belay/bundled/$(dpkg-query --show --showformat='${Package}_${Version}' "$package")"
}

rm -rf "$packages"
cpack --config "$build/CPackConfig.cmake" -B "$packages" >/dev/null
rm -r "$packages/_CPack_Packages"

cmake --install "$build" --strip --prefix "$tree" >/dev/null
plugins=$(qmake6 -query QT_INSTALL_PLUGINS)
for plugin in platforms/libqxcb platforms/libqoffscreen tls/libqopensslbackend \
    platforminputcontexts/lib{compose,ibus}platforminputcontextplugin; do
    bundle "$plugins/$plugin.so" "plugins/${plugin%/*}"
done
libraries=$(libraries_of "$tree"/bin/* "$tree"/plugins/*/*)
for library in $libraries; do
    bundle "$library" lib
done

# In the files rather than in LD_LIBRARY_PATH, which tool servers and agents' commands would inherit.
patchelf --set-rpath "\$ORIGIN/../lib" "$tree"/bin/* "$tree"/lib/*.so*
patchelf --set-rpath "\$ORIGIN/../../lib" "$tree"/plugins/*/*
printf '[Paths]\nPrefix = ..\nPlugins = plugins\n' >"$tree/bin/qt.conf"

tar --create --gzip --owner=0 --group=0 --file "$tree.tar.gz" --directory "$packages" "$name"
rm -r "$tree"
du -h "$packages"/*
