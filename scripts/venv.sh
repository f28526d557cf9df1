# Shared by the scripts beside this file, which set $root to the checkout first.

# ensure_venv FOLDER [EXTRAS]: make the environment, and install into it if it lacks these extras
# or pyproject.toml has changed since.
ensure_venv() {
    venv=$1
    extras=${2:+[$2]}
    stamp="$venv/installed-${2:-plain}"
    cmp -s "$root/pyproject.toml" "$stamp" && "$venv/bin/python" -c '' 2>/dev/null && return

    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
        echo "sparselife needs Python 3.10 or later; set PYTHON to one" >&2
        return 1
    fi
    echo "Installing sparselife$extras into $venv ..." >&2
    "$venv/bin/python" -m pip --version >/dev/null 2>&1 || "$python" -m venv --clear "$venv" >&2 ||
        return 1
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --editable "$root$extras" >&2 </dev/null || return 1
    "$venv/bin/python" -m compileall -q "$root/sparselife" >&2 || true  # for a quick first start
    cp "$root/pyproject.toml" "$stamp"
}
