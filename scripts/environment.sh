# Functions that create and activate the cached conda environments. Sourced by ./run.

# Print a checksum of standard input, for use in a directory name.
compute_checksum() {
    cksum | cut -d ' ' -f 1
}

# create_environment ENVIRONMENT_FILE PREFIX
create_environment() {
    local environment_file=$1 prefix=$2 package_manager
    package_manager=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "Exact Forest sets up QGIS and its Python packages with micromamba, mamba or conda, and found none." >&2
        echo "Install micromamba (https://mamba.readthedocs.io) or Miniforge, open a new terminal and try again." >&2
        exit 1
    }
    echo "Installing the packages of $(basename "$environment_file") in $prefix (up to 3 GB)..." >&2
    rm -rf "$prefix"
    CONDA_CHANNEL_PRIORITY=strict CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$package_manager" env create --quiet --prefix "$prefix" --file "$environment_file" >&2
}

# activate_environment PREFIX
activate_environment() {
    local activation_script
    export CONDA_PREFIX=$1 PATH=$1/bin:$PATH
    set +eu
    for activation_script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$activation_script" >/dev/null 2>&1; done
    set -eu
    export PROJ_NETWORK=OFF # conda enables it, and some datum shifts then fail offline.
}

# Compile the Python bindings of the active environment's GDAL library. Requires g++.
build_gdal_bindings() {
    echo "Compiling GDAL's Python bindings..." >&2
    # A cached wheel may have been built for another numpy or another prefix.
    python -m pip install --quiet --no-build-isolation --no-cache-dir "gdal==$(gdal-config --version)" >&2
    python -c "import osgeo.gdal_array"
}

# prepare_environment ENVIRONMENT_FILE PREFIX [MAX_AGE_DAYS]
# Create the environment if it is missing, incomplete or older than MAX_AGE_DAYS. Activate it in either case.
prepare_environment() {
    local environment_file=$1 prefix=$2 max_age_days=${3:-}
    local ready_marker=$prefix/.ready
    mkdir -p "$(dirname "$prefix")"
    {
        # Checkouts share PREFIX, so concurrent first runs must not both create it. macOS has no flock.
        if command -v flock >/dev/null; then flock 9; fi
        if [ -n "$max_age_days" ] && [ -e "$ready_marker" ]; then
            find "$ready_marker" -mmin "+$((max_age_days * 24 * 60))" -delete
        fi
        if [ -e "$ready_marker" ]; then
            activate_environment "$prefix"
        else
            create_environment "$environment_file" "$prefix"
            activate_environment "$prefix"
            python -c "import osgeo" 2>/dev/null || build_gdal_bindings
            touch "$ready_marker"
        fi
    } 9>"$prefix.lock"
}

# link_checkout PROJECT_ROOT LINK_DIRECTORY
# Expose PROJECT_ROOT as the package and the command `exactforest`, whatever the checkout's directory is called.
link_checkout() {
    local project_root=$1 link_directory=$2
    local launcher=$link_directory/bin/exactforest
    if ! grep -qs exactforest.cli "$launcher"; then
        mkdir -p "$link_directory/bin" "$link_directory/python"
        ln -sfn "$project_root" "$link_directory/python/exactforest"
        printf '#!/usr/bin/env python\nfrom exactforest.cli import main\nraise SystemExit(main())\n' >"$launcher"
        chmod +x "$launcher"
    fi
    export PATH=$link_directory/bin:$PATH PYTHONPATH=$link_directory/python${PYTHONPATH:+:$PYTHONPATH}
}
