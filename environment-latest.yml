# The latest Python with the latest PyPI release of each library, which is what the plugin's Install button fetches.
# conda-forge has neither QGIS nor GDAL's bindings for this Python, so ./run compiles the bindings.
name: exactforest-latest
channels:
  - conda-forge
dependencies:
  - python=3.15
  - libgdal-core
  - libgdal-netcdf
  - pip
  - pip:
      - numpy
      - scipy
      - scikit-learn
      - threadpoolctl
      - qpsolvers
      - daqp
      - matplotlib
      - jinja2
      - charset-normalizer
      - distributed
      - pandas  # tests only
      - pytest
      - hypothesis
      - setuptools
