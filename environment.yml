name: verbclust-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - altair>=6
  - anywidget>=0.9
  - arviz-stats>=0.8
  - conllu>=6
  - ipykernel!=7.0.0
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyterlab>=4.4
  - numba>=0.61
  - numpy>=2
  - openpyxl>=3.1
  - pandas>=2.2
  - platformdirs>=4
  - pooch>=1.8
  - pyarrow>=17
  - scikit-learn>=1.6
  - scipy>=1.15
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - vl-convert-python>=1.9
  - pip
  - pip:
      - --editable .
