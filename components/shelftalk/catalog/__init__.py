"""Reading, screening, splitting and storing catalogs. `sample.csv` is a synthetic, model-written one."""
