# The oldest libraries that Exact Forest runs on: those of Ubuntu 24.04. engine/requirements.py has the same minimums.
name: exactforest-oldest
channels:
  - conda-forge
dependencies:
  - python=3.12
  - gdal=3.8
  - numpy=1.26
  - scipy=1.11
  - scikit-learn=1.4
  - qpsolvers
  - daqp
  - matplotlib-base
  - jinja2
  - charset-normalizer
  - distributed
  - pandas  # tests only
  - pytest
  - hypothesis
  - setuptools
  - pip
