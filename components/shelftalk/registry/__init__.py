"""MLflow: runs, packaged models and their aliases. No other part of Shelftalk imports it."""
