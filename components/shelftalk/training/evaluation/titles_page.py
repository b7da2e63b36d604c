"""A table of titles as a page to read. MLflow's own view of a table cuts each cell at some 20 characters."""

import html

import pandas as pd

from shelftalk.registry.tracking import Run

_ROWS_SHOWN = 200
_PAGE = """<!doctype html>
<meta charset="utf-8">
<style>
  body {{ font: 13px/1.4 sans-serif; margin: 0; background: white; color: black; }}
  table {{ border-collapse: collapse; width: 100%; }}
  th, td {{ text-align: left; vertical-align: top; padding: 6px; border-bottom: 1px solid lightgrey; }}
  td:first-child {{ width: 30%; overflow-wrap: anywhere; }}
</style>
<p>{heading}</p>
{table}
"""


def log_titles_page(run: Run, name: str, titles: pd.DataFrame, order: str, about_references: str) -> None:
    """`name` is that of the whole table, which is logged too. `order` says in words which rows come first."""
    shown = titles.head(_ROWS_SHOWN)
    heading = f"{len(shown):,} of {len(titles):,} rows, {order}. {name}.json has all rows and columns."
    if about_references:
        heading += f" {about_references}."
    table = shown.to_html(index=False, border=0, na_rep="", float_format="{:.3f}".format, escape=True)
    run.log_text(f"{name}.html", _PAGE.format(heading=html.escape(heading), table=table))
