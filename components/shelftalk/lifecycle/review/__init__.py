"""People rate titles: rounds, ratings and corrections, the page and the spreadsheets."""
