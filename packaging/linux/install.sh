#!/bin/sh
# Adds gdviz to this user's applications and opens .gdviz files with it; --remove undoes that.
# The program stays in this folder, so run this again after moving it.
set -eu

here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/gdviz.desktop
icon=$data/icons/hicolor/scalable/apps/gdviz.svg
file_type=$data/mime/packages/gdviz.xml

case ${1-} in
"")
    install -Dm644 "$here/share/gdviz.desktop" "$entry"
    install -Dm644 "$here/share/gdviz.svg" "$icon"
    install -Dm644 "$here/share/gdviz.xml" "$file_type"
    # A desktop entry escapes twice: once for the quoted argument, and once for the value.
    program=$(printf %s "$here/gdviz-window" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    # GLib looks for the first word before it undoes "%%", so the path comes second.
    printf 'Exec=nice -n 0 "%s" %%f\n' "$program" >>"$entry"
    echo "gdviz is among your applications, and opens .gdviz files."
    ;;
--remove)
    rm -f "$entry" "$icon" "$file_type"
    echo "gdviz is no longer among your applications. You may delete $here."
    ;;
*)
    echo "usage: install.sh [--remove]" >&2
    exit 2
    ;;
esac

# A desktop that lacks these tools keeps no such caches.
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
touch -c "$data/icons/hicolor"
