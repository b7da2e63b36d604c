"""Reading, screening, splitting and storing catalogs. `sample.csv` and `general.csv` are model-written ones."""
