# The development environment. Python 3.12 is the version that QGIS embeds.
name: exactforest
channels:
  - conda-forge
dependencies:
  - python=3.12
  - qgis=3.44
  - sqlite>=3.46  # an older library can win the solve, and then `import qgis.core` fails
  - numpy=2
  - scipy=1
  - scikit-learn=1.9
  - qpsolvers=4.10
  - daqp=0.7
  - matplotlib-base=3
  - jinja2=3
  - charset-normalizer=3
  - distributed=2026.8
  - pandas=3  # tests only
  - pytest=9
  - hypothesis=6
  - setuptools
  - pip
  - pip:  # conda-forge lacks these, or has older releases for this Python
      - ruff==0.17.9
      - mypy==2.5.0
      - bandit==1.9.4
      - pytest-qgis==5.0.2
      - flake8-qgis==2.1.0
